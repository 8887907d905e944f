# How a skewlab book is run and how it looks. Its _quarto.yml names the other files here.
execute:
  echo: false
  warning: false
  # skewlab's own cache knows when data or code has changed. Quarto's three do not.
  freeze: false
  cache: false
  daemon: false

lang: en
number-depth: 2

format:
  html:
    # MathML needs no script from another host.
    html-math-method: mathml
    toc-depth: 2
    grid:
      body-width: 800px
      margin-width: 200px
  typst:
    citeproc: true
    font-paths: generated/fonts
