version: 1
title: California
target: MedHouseVal
unit: 100,000 USD
source:
  file: california.csv
  creators: R. Kelley Pace and Ronald Barry (1997), from the 1990 US census
  origin: scikit-learn's form of the table, as shipped in pytorch-widedeep 1.7.0
  link: https://scikit-learn.org/stable/datasets/real_world.html#california-housing-dataset
columns:
  MedHouseVal: {description: "Median house value in the block group, capped near 5"}
  MedInc: {description: "Median household income, 10,000 USD", encoding: number}
  HouseAge: {description: Median age of the houses in years, encoding: number}
  AveRooms: {description: Rooms per household, encoding: number}
  AveBedrms: {description: Bedrooms per household, encoding: number}
  Population: {description: People in the block group, encoding: number}
  AveOccup: {description: People per household, encoding: number}
  Latitude: {description: Degrees north, encoding: number}
  Longitude: {description: Degrees east, encoding: number}
cleaning:
  - {rule: drop-duplicates, reason: No row may land on both sides of a split}
options:
  clip: range
