format: ns-calibration/1
weights:
  seen:
    bias: 2.3
    handling: -0.15
    meal: 0.58
    motion: 0.4
    posture: 0.33
    score: 0.84
    state: 0.14
    switching: -0.88
    thing: 0.16
    wide: -1.41
  having:
    bias: 0.92
    contradicted: -0.4
    cut off: -0.68
    score: 0.97
    thing found: 0.0
  phrase:
    bias: -0.17
    contradicted: -0.26
    rare verb: -1.67
    score: 1.01
    thing found: 0.65
  posture:
    bias: -0.36
    score: 1.17
  listing:
    bias: -0.5
    score: 1.07
    wide: -0.64
  missed:
    bias: -3.36
    faint: 1.66
    handled: 0.0
    handling: 0.23
    meal: -0.36
    motion: -0.37
    nobody: -0.21
    on another: 0.0
    posture: -0.36
    state: 0.38
    switching: -0.36
    touched: 0.82
    unexplained: 0.6
    unfound: 1.66
    whole body: -0.68
    wide: 0.84
  order:
    apart: 0.0
    bias: 1.73
    by looks: 0.0
    weakest: 0.88
