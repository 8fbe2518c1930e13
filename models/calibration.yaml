format: ns-calibration/1
weights:
  seen:
    bias: 2.27
    handling: -0.12
    meal: 0.53
    motion: 0.39
    posture: 0.32
    score: 0.84
    state: 0.15
    switching: -0.86
    thing: 0.16
    wide: -1.41
  having:
    bias: 0.91
    contradicted: -0.39
    cut off: -0.66
    score: 0.99
    thing found: 0.0
  phrase:
    bias: -0.15
    contradicted: -0.26
    rare verb: -1.67
    score: 1.0
    thing found: 0.63
  posture:
    bias: -0.34
    score: 1.15
  listing:
    bias: -0.42
    score: 1.03
    wide: -0.53
  missed:
    bias: -3.32
    faint: 1.64
    handled: 0.0
    handling: 0.22
    meal: -0.34
    motion: -0.36
    nobody: -0.2
    on another: 0.0
    posture: -0.35
    state: 0.38
    switching: -0.38
    touched: 0.83
    unexplained: 0.63
    unfound: 1.67
    whole body: -0.66
    wide: 0.83
  order:
    apart: 0.0
    bias: 1.72
    by looks: 0.0
    weakest: 0.88
