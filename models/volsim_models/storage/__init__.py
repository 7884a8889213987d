"""Volume plugins, CSI drivers and the storage behind them."""
