riskcert_layer(doubts USES riskcert_data)
