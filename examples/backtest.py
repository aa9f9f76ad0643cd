import numpy as np
import pandas as pd


def backtest(prices: pd.DataFrame, fast: int = 20, slow: int = 100) -> dict:
    """Holds the stock while its fast average is above its slow one. One row a trading day."""
    close = prices["close"].bfill()
    signal = (close.rolling(fast).mean() > close.rolling(slow).mean()).astype(int)

    returns = signal * close.pct_change()
    equity = (1 + returns).cumprod()

    return {
        "total_return": equity.iloc[-1] - 1,
        "sharpe": returns.mean() / returns.std() * np.sqrt(365),
        "max_drawdown": (equity / equity.max() - 1).min(),
    }
