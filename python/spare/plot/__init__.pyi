from .graphs import edit_path as edit_path
from .graphs import graph as graph
from .memberships import fuzzy_terms as fuzzy_terms
from .results import confusion as confusion
from .results import embedding as embedding
from .results import heat_map as heat_map
from .results import search_history as search_history
from .sequences import alignment as alignment
