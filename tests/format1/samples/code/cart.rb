# frozen_string_literal: true

# Prices.
class Cart
  RATE = 0.20

  def total(prices)
    ['net', "#{prices.sum * 17}", { key: 1_000, }]
  end
end
