riskcert_layer(fit USES riskcert_certify riskcert_learn)
