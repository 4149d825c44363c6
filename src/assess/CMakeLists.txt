riskcert_layer(assess USES riskcert_claims)
