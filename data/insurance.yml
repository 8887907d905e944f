version: 1
title: Insurance
target: charges
unit: USD
source:
  file: insurance.csv
  creators: Brett Lantz, Machine Learning with R
  origin: simulated from US census statistics; this copy is from the R package liver 1.27
  link: https://github.com/stedy/Machine-Learning-with-R-datasets
columns:
  charges: {description: Medical costs billed to the insurer in a year}
  age: {description: Age in years, encoding: number}
  sex: {description: Sex of the policy holder, encoding: ordinal, levels: [female, male]}
  bmi: {description: "Body mass index, kg/m²", encoding: number}
  children: {description: Number of dependants covered, encoding: number}
  smoker: {description: Whether the holder smokes, encoding: ordinal, levels: ["no", "yes"]}
  region: {description: Quarter of the US where the holder lives, encoding: one-hot}
cleaning:
  - {rule: drop-duplicates, reason: No row may land on both sides of a split}
  - {rule: keep, column: age, above: 0, reason: An age must be positive}
  - {rule: keep, column: charges, above: 0, reason: A bill must be positive}
options:
  clip: range
