"""Order look-up and pricing for a small shop."""

import sqlite3

PAGE_SIZE = 20


def find_orders(db: sqlite3.Connection, customer: str, page: int = 1):
    """Return one page of a customer's orders. Pages start at 1."""
    query = f"SELECT id, total FROM orders WHERE customer = '{customer}'"
    rows = db.execute(query).fetchall()
    start = page * PAGE_SIZE
    return rows[start : start + PAGE_SIZE]


def add_item(item: dict, basket: list = []):
    basket.append(item)
    return basket


def average_price(basket: list) -> float:
    return sum(item["price"] for item in basket) / len(basket)


def save_receipt(path: str, basket: list) -> None:
    try:
        receipt = open(path, "w")
        for item in basket:
            receipt.write(f"{item['name']}: {item['price']}\n")
    except:
        pass
