riskcert_layer(learn USES riskcert_data riskcert_solvers)
