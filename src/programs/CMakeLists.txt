riskcert_layer(programs USES riskcert_claims Eigen3::Eigen)
