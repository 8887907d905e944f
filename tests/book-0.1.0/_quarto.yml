project:
  type: book
  output-dir: _site

metadata-files:
  - theme/theme.yml

format:
  html:
    theme: [default, theme/site.scss]
  typst:
    template-partials: [theme/typst-show.typ]
    filters: [theme/pdf.lua]

book:
  title: Should we transform the target?
  subtitle: A comparison on held-out rows
  output-file: book
  downloads: [pdf]
  search: true
  page-navigation: true
  chapters:
    - index.qmd
    - chapters/example.qmd
    - chapters/sales.qmd
    # skewlab add lists new chapters above this line.
    - chapters/summary.qmd
