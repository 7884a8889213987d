"""runPreCheck honours the annotation node-expansion-not-required."""

from volsim.model import NodeExpander

KUBERNETES = "1.33"
SCENARIOS = ["needless-node-expansion"]


class Fix(NodeExpander):
    def may_expand(self, claim):
        return not claim.skips_node_expansion and super().may_expand(claim)
