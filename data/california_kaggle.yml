# The tanh study adds three ratios to these inputs: see studies/tanh_data.py.
version: 1
title: California (Kaggle form)
target: median_house_value
unit: USD
summary: false
source:
  file: california_kaggle.csv
  creators: R. Kelley Pace and Ronald Barry (1997), modified by Aurélien Géron
  origin: the 1990 US census, as shipped in the R package mlr3 1.5.0
  link: https://www.kaggle.com/datasets/camnugent/california-housing-prices
columns:
  median_house_value: {description: "Median house value in the block group, capped near 500,000"}
  longitude: {description: Degrees east, encoding: number}
  latitude: {description: Degrees north, encoding: number}
  housing_median_age: {description: Median age of the houses in years, encoding: number}
  total_rooms: {description: Rooms in the block group, encoding: number}
  total_bedrooms: {description: Bedrooms in the block group, encoding: number}
  population: {description: People in the block group, encoding: number}
  households: {description: Households in the block group, encoding: number}
  median_income: {description: "Median household income, 10,000 USD", encoding: number}
  ocean_proximity: {description: Position relative to the ocean, encoding: one-hot}
options:
  clip: range
