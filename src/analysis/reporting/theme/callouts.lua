-- Gives the PDF's callouts the look that they have on the site.
local colours = { note = { "#0072b2", "#eef5fa" }, warning = { "#d55e00", "#fdf3ea" } }

function Callout(callout)
  local colour = colours[callout.type]
  if not quarto.doc.is_format("typst") or not colour or callout.title then
    return nil
  end
  local opening = '#block(width: 100%%, inset: 10pt, breakable: false, stroke: (left: 3pt + rgb("%s")), fill: rgb("%s"))['
  local blocks = pandoc.Blocks({ pandoc.RawBlock("typst", opening:format(colour[1], colour[2])) })
  blocks:extend(quarto.utils.as_blocks(callout.content))
  blocks:insert(pandoc.RawBlock("typst", "]"))
  return pandoc.Div(blocks)
end
