# When links are scanned again. The first step that fits a destination's age counts.
rescans:
  - { younger_than: 1h, every: 10m }
  - { younger_than: 24h, every: 1h }
  - { younger_than: 168h, every: 6h }
  - { younger_than: 720h, every: 24h }
  - { every: 168h }

# After a check has failed.
retry_after_failure: 15s

# How long a trusted account's link waits for a failing check, before visitors get a warning instead.
unchecked_deadline: 1m
