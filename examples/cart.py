"""A shopping cart. All prices are whole cents."""

from dataclasses import dataclass, field

PAGE_SIZE = 20
FREE_SHIPPING_FROM = 5000
SHIPPING = 495


@dataclass
class Line:
    sku: str
    price: int
    quantity: int


@dataclass
class Cart:
    lines: list[Line] = field(default_factory=list)

    def add(self, sku: str, price: int, quantity: int = 1) -> None:
        for line in self.lines:
            if line.sku == sku:
                line.quantity += quantity
                return
        self.lines.append(Line(sku, price, quantity))

    def drop_sold_out(self, sold_out: set[str]) -> None:
        for line in self.lines:
            if line.sku in sold_out:
                self.lines.remove(line)

    def page(self, number: int) -> list[Line]:
        """Pages count from 1."""
        start = number * PAGE_SIZE
        return self.lines[start : start + PAGE_SIZE]

    def subtotal(self) -> int:
        return sum(line.price * line.quantity for line in self.lines)

    def total(self) -> int:
        subtotal = self.subtotal()
        return subtotal if subtotal >= FREE_SHIPPING_FROM else subtotal + SHIPPING
