version: 1
title: Housing
target: price
unit: CAD × 70
source:
  file: Housing.csv
  urls:
    - https://raw.githubusercontent.com/ThaibathulMunavara/House-Price-Prediction-Model/a4ab1832bf1ba337efa59adaf71831379847c3ab/Housing.csv
    - https://raw.githubusercontent.com/Benedict-Maria/House_Price_Prediction/2237453eb66e7a48b13ee0bf1cfbe20423bb285c/Dataset/Housing.csv
  sha256: a8ef508351b4d6e87b23a831cf316a3d53c794ed9d969c7b697a865a60a3d65f
  creators: Paul Anglin and Ramazan Gençay (1996), from sales in Windsor, Canada, in 1987
  origin: an altered copy that the Kaggle user yasserh uploaded, with prices multiplied by 70
  link: https://www.kaggle.com/datasets/yasserh/housing-prices-dataset
columns:
  price: {description: Price of the house}
  area: {description: Size of the lot in square feet, encoding: number}
  bedrooms: {description: Number of bedrooms, encoding: number}
  bathrooms: {description: Number of bathrooms, encoding: number}
  stories: {description: Number of storeys, encoding: number}
  mainroad: {description: Has a driveway, encoding: ordinal, levels: ["no", "yes"]}
  guestroom: {description: Has a recreation room, encoding: ordinal, levels: ["no", "yes"]}
  basement: {description: Has a finished basement, encoding: ordinal, levels: ["no", "yes"]}
  hotwaterheating: {description: Heats its water by gas, encoding: ordinal, levels: ["no", "yes"]}
  airconditioning: {description: Has air conditioning, encoding: ordinal, levels: ["no", "yes"]}
  parking: {description: Number of garage places, encoding: number}
  prefarea: {description: In a preferred area, encoding: ordinal, levels: ["no", "yes"]}
  furnishingstatus: {description: "Furnished or not; absent from the original", encoding: one-hot}
options:
  clip: range
