# The tanh study's cleaning needs Python: see studies/tanh_data.py.
version: 1
title: León
target: Precio
unit: MXN
summary: false
source:
  file: data_houses.csv
  urls:
    - https://raw.githubusercontent.com/alexrods/Leon_Housing_Rent_prices/6b7b009a7f4902503eae3233db9f157961459fbc/data_houses.csv
  sha256: d5c9efbff685e4a55f9556357ea4b233b1b1d1b6cdfa9d9354eadfbc5bbecb48
  creators: alexrods (2021)
  origin: listings of houses to rent in León, Mexico
  licence: none stated
  link: https://github.com/alexrods/Leon_Housing_Rent_prices
columns:
  Precio: {description: Asking rent}
  Superficie total: {description: "Plot area, m²", encoding: number}
  Superficie construida: {description: "Built area, m²", encoding: number}
  Recámaras: {description: Bedrooms, encoding: number}
  Baños: {description: Bathrooms, encoding: number}
  Estacionamientos: {description: Parking places, encoding: number}
  Antigüedad: {description: Age of the house in years, encoding: number}
options:
  clip: range
