"""The network, the tapes that it reads, and whether it reads them right."""
