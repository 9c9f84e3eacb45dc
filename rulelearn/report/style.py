"""How the page looks, on a screen and on paper."""

from rulelearn.report.markup import Markup

STYLE = Markup("""
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 62rem; margin: 0 auto;
       padding: 2rem 1.25rem 4rem; overflow-wrap: break-word }
h1 { font-size: 2rem; margin: 0 }
h2 { font-size: 1.25rem; margin: 2.25rem 0 .5rem; break-after: avoid }
p { margin: .5rem 0 }
em, .note { color: #566170 }
.note { font-size: .9rem }
.banner { margin-top: 1.25rem; padding: .75rem 1rem; border-left: 4px solid #e69f00; background: #fdf5e3 }
.banner.sound { border-color: #009e73; background: #e8f6f1 }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100% }
th, td { padding: .45rem .6rem; text-align: left; vertical-align: baseline; border-bottom: 1px solid #e1e5ea }
th { font-size: .85rem; color: #566170 }
tr { break-inside: avoid }
.figure { text-align: right; font-variant-numeric: tabular-nums }
.cell { padding: .2rem .5rem; margin: 0 -.5rem; border-radius: 4px }
.meter { height: 4px; min-width: 4rem; background: #f0cdb3 }
.meter div { height: 100%; background: #0072b2 }
code, pre { font: .8rem/1.4 ui-monospace, Menlo, Consolas, monospace }
code { display: block; margin-top: .2rem; color: #66717f }
pre { padding: .75rem; background: #f5f7f9; overflow-x: auto }
details { margin: .4rem 0; padding: .45rem .8rem; border: 1px solid #e1e5ea; border-radius: 6px }
details table { font-size: .9rem }
summary { cursor: pointer }
svg { display: block; width: 100%; margin: .75rem auto; font-size: 12px; text-anchor: middle }
text { fill: #1c2430 }
circle { opacity: .6 }
.start { text-anchor: start }
.end { text-anchor: end }
.grid { stroke: #e1e5ea }
.arrow { fill: none; stroke: #66717f; stroke-width: 1.2 }
.arrow.no { stroke-dasharray: 4 3 }
.tip { fill: #66717f }
.label { paint-order: stroke; stroke: #fff; stroke-width: 4; fill: #566170 }
.box rect { fill: #f5f7f9; stroke: #66717f }
.box.outcome rect { fill: #dcedf7; stroke: #0072b2 }
.box.outcome { font-weight: 600 }
.box.cut rect { fill: #fff; stroke-dasharray: 3 3 }
@media print { * { print-color-adjust: exact } pre { white-space: pre-wrap } svg { min-width: 0 !important } }
""")
