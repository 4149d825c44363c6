riskcert_layer(claims USES riskcert_bounds riskcert_data)
