grid_test(cards effects_cards)
