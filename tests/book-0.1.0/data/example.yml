version: 1
title: 'Example: simulated rents'
target: rent
unit: EUR
source:
  file: example.csv
  origin: simulated by skewlab init; not real data
