project:
  type: skewlab
  output-dir: _site

format:
  html:
    theme: [default, src/analysis/reporting/theme/site.scss]
  typst:
    template-partials: [src/analysis/reporting/theme/typst-show.typ]
    filters: [src/analysis/reporting/theme/pdf.lua]

bibliography: references.bib

book:
  title: Should you log the target?
  subtitle: Two popular answers, recomputed and put to the test
  output-file: skewlab
  downloads: [pdf]
  search: true
  page-navigation: true
  page-footer:
    center: Made with skewlab. Every number is recomputed from the data whenever anything that it rests on changes.
  chapters:
    - index.qmd
    - chapters/methods.qmd
    - part: The log study
      chapters:
        - chapters/insurance.qmd
        - chapters/diamonds.qmd
        - chapters/california.qmd
        - chapters/airfoil.qmd
        - chapters/concrete.qmd
        - chapters/housing.qmd
        # skewlab add lists new chapters above this line.
        - chapters/summary.qmd
    - part: The tanh study
      chapters:
        - chapters/tanh.qmd
    - part: Beyond the studies
      chapters:
        - chapters/misleads.qmd
        - chapters/corpus.qmd
        - chapters/your-data.qmd
    - part: The record
      chapters:
        - chapters/replication.qmd
        - chapters/references.qmd
