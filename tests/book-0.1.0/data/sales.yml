version: 1
title: sales
target: price
unit: ''
columns:
  area:
    description: ''
  age:
    description: ''
  town:
    description: ''
source:
  file: sales.csv
options:
  metric: mae
  splits: 5
