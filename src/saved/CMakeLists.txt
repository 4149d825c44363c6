riskcert_layer(saved USES riskcert_certify)
