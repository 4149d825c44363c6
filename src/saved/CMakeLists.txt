riskcert_layer(saved USES riskcert_fit)
