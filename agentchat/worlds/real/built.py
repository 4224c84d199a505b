"""An assembly with a real body, and what that body is made of."""

from agentchat.design.grammar import BODY, EXTRA_MASS, Tree
from agentchat.design.tree import battery_count, battery_name
from agentchat.flight import pieces
from agentchat.flight.assembly import Assembly
from agentchat.flight.inventory import item_masses_kg
from agentchat.flight.lazy import lazy
from agentchat.flight.placement import Placement
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.records import Battery, Motor, Propeller
from agentchat.worlds.real.outfit import Outfit
from agentchat.worlds.real.sizing import Tube

LEAST_WEIGHED_SHARE = 0.1  # however little an aircraft was weighed at, this much of its body's estimate stays
WEIGHED = "weighed difference"
POWER_ITEMS = ("battery", "motors", "propellers", "payload")  # every other item is the body's


class RealAssembly(Assembly):
    """The electrics, and what a weighed mass differs by, sit in the first part: the centre of the body."""

    def __init__(
        self,
        tree: Tree,
        placement: Placement,
        battery: Battery,
        outfit: Outfit,
        tube: Tube,
        payload_kg: float,
    ) -> None:
        super().__init__(placement, battery, payload_kg)
        self.outfit, self.tube = outfit, tube
        electrics_kg = outfit.masses_kg()
        self.estimates_kg = item_masses_kg(self) | electrics_kg
        self.pieces["mass_kg"][0] += sum(electrics_kg.values())
        self.extra_kg = max(
            tree[BODY.key][EXTRA_MASS.key], -(1 - LEAST_WEIGHED_SHARE) * self.estimated_body_kg
        )
        if self.extra_kg > 0:
            self.pieces["mass_kg"][0] += self.extra_kg
        elif self.extra_kg < 0:
            kinds = self.pieces["kind"]
            is_body = (kinds != pieces.BATTERY) & (kinds != pieces.MOTOR) & (kinds != pieces.PROPELLER)
            self.pieces["mass_kg"][is_body & (kinds != pieces.PAYLOAD)] *= self.body_share
        if payload_kg:  # a builder hangs it where it leaves the balance as it was
            masses_kg, places_mm = self.pieces["mass_kg"].copy(), self.pieces["balance_mm"]
            masses_kg[placement.cargo_piece] = 0
            places_mm[placement.cargo_piece, :2] = (masses_kg @ places_mm)[:2] / masses_kg.sum()

    @lazy
    def estimated_body_kg(self) -> float:
        """The frame, wiring and electronics, as if it had not been weighed."""
        return sum(mass_kg for item, mass_kg in self.estimates_kg.items() if item not in POWER_ITEMS)

    @property
    def body_share(self) -> float:
        """Under 1 for an aircraft that was weighed lighter than its estimate."""
        return min(1 + self.extra_kg / self.estimated_body_kg, 1.0)

    def masses_kg(self) -> dict[str, float]:
        masses = {
            item: mass_kg if item in POWER_ITEMS else mass_kg * self.body_share
            for item, mass_kg in self.estimates_kg.items()
        }
        return masses | {WEIGHED: self.extra_kg} if self.extra_kg > 0 else masses


def rotor_of(node: Tree, catalogue: Catalogue) -> tuple[Motor, Propeller]:
    return catalogue.motors[node["motor"]["motorType"]], catalogue.propellers[node["prop"]["propType"]]


def batteries_of(tree: Tree, catalogue: Catalogue) -> tuple[Battery, int]:
    return catalogue.batteries[battery_name(tree)], battery_count(tree)
