project:
  # A Quarto book with the defaults in _extensions/skewlab/. Whatever you set here wins over them.
  type: skewlab
  output-dir: _site

format:
  html:
    theme: [default, _extensions/skewlab/site.scss]
    filters: [{path: _extensions/skewlab/site.lua, at: post-render}]
  typst:
    template-partials: [_extensions/skewlab/typst-show.typ]
    filters: [_extensions/skewlab/pdf.lua]

bibliography: references.bib

book:
  title: Should we transform the target?
  subtitle: A comparison on held-out rows
  # author, date and abstract go here, and reach the first page and the PDF's title page.
  output-file: book
  downloads: [pdf]
  search: true
  page-navigation: true
  chapters:
    - index.qmd
    - chapters/example.qmd
    # skewlab add lists new chapters above this line.
    - chapters/summary.qmd
    - references.qmd
