riskcert_layer(series USES riskcert_claims)
target_link_libraries(riskcert_series PRIVATE Eigen3::Eigen)
