# The default names and traits of things, and what the detector looks for among those that nobody has touched.
# Persons, and whatever they handle, are found without it.
# Give a copy of this file as `scene.vocabulary` to change it. A label is any short noun phrase.
#
#   fixed:    furniture and fittings; nobody is said to take or hold one
#   surface:  things can be on it        container: things can be in it
#   seat:     a person can sit on it     opens:     it is open or closed
#   drink:    a person can drink from it food:      a person can eat it
#   worn:     ignored while it is on a person
#   examples: close crops of it, beside this file, for a part that has no name that the detector knows
#   looks:    other descriptions that help the detector to find it

labels:
  apple: {food: true}
  backpack: {container: true, opens: true}
  bag: {container: true, opens: true, looks: [plastic bag, handbag, snack bag]}
  ball:
  banana: {food: true}
  basket: {container: true}
  bed: {fixed: true, surface: true, seat: true}
  bench: {fixed: true, surface: true, seat: true}
  blanket:
  book: {opens: true, looks: [open book]}
  bottle: {drink: true}
  bowl: {container: true}
  box: {container: true, opens: true, looks: [cardboard box, open box]}
  bread: {food: true}
  broom:
  brush:
  bucket: {container: true}
  cabinet: {fixed: true, container: true, opens: true}
  camera:
  can: {drink: true, looks: [tin can, can of food]}
  candle:
  carrot: {food: true}
  chair: {fixed: true, seat: true}
  clock: {fixed: true}
  closet: {fixed: true, container: true, opens: true, looks: [wardrobe]}
  clothes: {worn: true, looks: [pile of clothes]}
  cookie: {food: true}
  counter: {fixed: true, surface: true, looks: [kitchen counter]}
  cup: {drink: true, looks: [mug]}
  curtain: {fixed: true}
  cutting board:
  desk: {fixed: true, surface: true}
  dish:
  dishwasher: {fixed: true, container: true, opens: true}
  door: {fixed: true, opens: true}
  drawer: {fixed: true, container: true, opens: true}
  egg: {food: true}
  fan: {fixed: true}
  food: {food: true, looks: [snack]}
  fork:
  glass: {drink: true, looks: [drinking glass]}
  glasses: {worn: true, looks: [pair of eyeglasses]}
  hair dryer:
  hammer:
  hat: {worn: true}
  headphones: {worn: true}
  iron: {looks: [clothes iron]}
  jar: {container: true, opens: true}
  jug:
  kettle:
  key:
  keyboard: {looks: [computer keyboard]}
  knife:
  lamp: {fixed: true}
  laptop: {opens: true}
  lid:
  medicine: {looks: [pill bottle]}
  microwave: {fixed: true, container: true, opens: true}
  mirror: {fixed: true}
  monitor: {fixed: true, looks: [computer monitor]}
  mop:
  mouse: {looks: [computer mouse]}
  notebook: {opens: true}
  orange: {food: true}
  oven: {fixed: true, container: true, opens: true}
  pan: {looks: [frying pan]}
  paper: {looks: [sheet of paper]}
  pen:
  phone: {looks: [mobile phone]}
  picture: {looks: [picture frame]}
  pillow:
  pizza: {food: true}
  plant: {fixed: true, looks: [potted plant]}
  plate: {surface: true}
  pliers:
  pot: {container: true, looks: [cooking pot]}
  refrigerator: {fixed: true, container: true, opens: true}
  remote: {looks: [remote control]}
  rug: {fixed: true}
  sandwich: {food: true}
  scissors:
  screwdriver:
  shelf: {fixed: true, surface: true}
  shoe: {worn: true}
  sink: {fixed: true, container: true}
  sofa: {fixed: true, surface: true, seat: true}
  sponge:
  spoon:
  stool: {fixed: true, seat: true}
  stove: {fixed: true, surface: true}
  suitcase: {container: true, opens: true}
  table: {fixed: true, surface: true}
  television: {fixed: true}
  toilet: {fixed: true, seat: true}
  toothbrush:
  towel:
  toy:
  trash can: {fixed: true, container: true, opens: true}
  tray: {surface: true}
  umbrella:
  vacuum: {looks: [vacuum cleaner]}
  vase:
  wallet:
  washing machine: {fixed: true, container: true, opens: true}
  window: {fixed: true, opens: true}
  wrench:
