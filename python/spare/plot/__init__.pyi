from .graphs import edit_path as edit_path
from .graphs import graph as graph
from .memberships import fuzzy_terms as fuzzy_terms
