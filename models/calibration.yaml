format: ns-calibration/1
weights:
  seen:
    bias: 1.99
    handling: -0.27
    meal: 0.37
    motion: 0.69
    posture: 0.49
    score: 0.82
    state: 0.12
    switching: -1.06
    thing: 0.16
    wide: -0.89
  having:
    bias: 1.02
    contradicted: -0.09
    cut off: -0.67
    score: 1.0
    thing found: -0.57
  phrase:
    bias: -0.06
    contradicted: -0.04
    rare verb: -1.79
    score: 0.93
    thing found: 0.61
  posture:
    bias: 0.15
    score: 1.19
  listing:
    bias: -0.28
    score: 1.14
    wide: -0.65
  missed:
    bias: -3.11
    faint: 1.55
    handled: -0.33
    handling: 0.24
    meal: -0.24
    motion: -0.36
    nobody: -0.21
    on another: -0.51
    posture: -0.33
    switching: -0.09
    touched: 0.38
    unexplained: 0.22
    unfound: 1.9
    whole body: -0.64
    wide: 0.78
  order:
    apart: -0.44
    bias: 3.53
    by looks: -0.48
    faint: -1.34
    weakest: 0.09
