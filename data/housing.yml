version: 1
title: Housing
target: price
unit: currency not stated
source:
  file: Housing.csv
  urls:
    - https://raw.githubusercontent.com/ThaibathulMunavara/House-Price-Prediction-Model/a4ab1832bf1ba337efa59adaf71831379847c3ab/Housing.csv
    - https://raw.githubusercontent.com/Benedict-Maria/House_Price_Prediction/2237453eb66e7a48b13ee0bf1cfbe20423bb285c/Dataset/Housing.csv
  sha256: a8ef508351b4d6e87b23a831cf316a3d53c794ed9d969c7b697a865a60a3d65f
  creators: the Kaggle user yasserh
  origin: Kaggle's Housing Prices Dataset, downloaded from a public copy
  link: https://www.kaggle.com/datasets/yasserh/housing-prices-dataset
columns:
  price: {description: Price of the house}
  area: {description: "Area, unit not stated", encoding: number}
  bedrooms: {description: Number of bedrooms, encoding: number}
  bathrooms: {description: Number of bathrooms, encoding: number}
  stories: {description: Number of storeys, encoding: number}
  mainroad: {description: On a main road, encoding: ordinal, levels: ["no", "yes"]}
  guestroom: {description: Has a guest room, encoding: ordinal, levels: ["no", "yes"]}
  basement: {description: Has a basement, encoding: ordinal, levels: ["no", "yes"]}
  hotwaterheating: {description: Has hot-water heating, encoding: ordinal, levels: ["no", "yes"]}
  airconditioning: {description: Has air conditioning, encoding: ordinal, levels: ["no", "yes"]}
  parking: {description: Number of parking places, encoding: number}
  prefarea: {description: In a preferred area, encoding: ordinal, levels: ["no", "yes"]}
  furnishingstatus: {description: "Furnished, semi-furnished or unfurnished", encoding: one-hot}
options:
  clip: range
