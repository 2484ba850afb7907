"""Write formulas as MathML, which browsers draw themselves. MathJax would come from a CDN."""

from docutils import nodes
from docutils.utils.math.latex2mathml import tex2mathml


def write_formula(translator, node):
    as_block = isinstance(node, nodes.math_block)
    formula = tex2mathml(node.astext(), as_block=as_block)
    # A wide formula scrolls, so the keyboard has to reach it.
    translator.body.append(
        f'<div class="formula" tabindex="0">{formula}</div>' if as_block else formula
    )
    raise nodes.SkipNode


def setup(app):
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
    return {"parallel_read_safe": True, "parallel_write_safe": True}
