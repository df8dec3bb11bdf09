"""Sphinx's settings. The site's source is the top folder, so the pages' links work in both."""

project = "Vespid"
root_doc = "docs/site/index"
include_patterns = ["*.md", "docs/*.md", "docs/site/*.rst"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4
default_role = "py:obj"
napoleon_use_ivar = True

autodoc_default_options = {"members": True, "undoc-members": True, "inherited-members": "object"}
autodoc_member_order = "bysource"
autodoc_mock_imports = ["torch", "torch_geometric"]
python_maximum_signature_line_length = 88

html_theme = "furo"
html_title = project
