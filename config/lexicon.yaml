# What words mean. A world's own labels, verbs and attributes work without being listed here.
# Lists are separated by commas. Plurals and regular verb forms are worked out.

# also: other names for it. kinds: narrower nouns that count as it. adjectives: "round" for a sphere.
# loosely: what it may mean if a question takes for granted that there is one, and a written description has none.
# distinct: its kinds do not count as it in a written description that has the noun itself.
# broad: as a last resort there, it may mean any label that is not listed here.
nouns:
  thing: {also: "object, item, shape, figure, one, stuff, part, piece, material, element, entity, solid"}
  person:
    also: "human, individual, user, guy, body, bloke, chap, fella, lad, fellow, folk, colleague, coworker, member of staff, staff member"
    kinds: "man, woman, child, baby, boy, girl, kid, lady, doctor, chef, driver, mechanic,
      worker, operator, visitor, technician, engineer, nurse, patient, customer, guest"
  component: {also: "workpiece", all_but: tool, broad: true}  # in a world with no such label
  hand: {}
  body part: {kinds: "hand, arm, leg, foot, finger, head, waist"}
  cube: {also: "block, square", adjectives: "square, cubic, cubical, cubed, boxy, box shaped, rectangular"}
  sphere: {also: "ball, circle, orb, globe", adjectives: "round, spherical, circular"}
  cylinder: {adjectives: "cylindrical, cylindric, tubular, tube shaped, barrel shaped, can shaped"}
  cup: {also: "mug, teacup, coffee cup, coffee mug", kinds: "glass, tumbler", distinct: true}
  glass: {also: "drinking glass"}
  glasses: {also: "spectacles, eyeglasses", kinds: "glass"}
  bottle: {also: "water bottle, flask"}
  can: {also: "tin, tin can, soda can"}
  box: {also: "carton, cardboard box", kinds: "crate", distinct: true, loosely: cube}
  bag: {kinds: "backpack, handbag, purse, sack"}
  book: {kinds: "notebook, booklet, manual"}
  phone: {also: "cellphone, cell phone, mobile, mobile phone, smartphone, telephone"}
  laptop: {also: "notebook computer"}
  computer: {also: "pc", kinds: "laptop"}
  television: {also: "tv, telly"}
  remote: {also: "remote control"}
  refrigerator: {also: "fridge"}
  cabinet: {also: "cupboard", kinds: "closet"}
  closet: {also: "wardrobe"}
  sofa: {also: "couch, settee"}
  chair: {kinds: "armchair, stool"}
  table: {kinds: "desk", distinct: true}
  counter: {also: "countertop, worktop"}
  floor: {also: "ground"}
  cloth: {also: "rag", kinds: "towel, dishcloth, napkin", distinct: true}
  pillow: {also: "cushion"}
  blanket: {also: "duvet, quilt"}
  picture: {also: "photo, photograph"}
  light: {also: "lamp"}
  bin: {also: "trash, trash can, garbage can, dustbin, waste bin"}
  vacuum: {also: "vacuum cleaner, hoover"}
  tap: {also: "faucet"}
  torch: {also: "flashlight"}
  wrench: {also: "spanner"}
  motorcycle: {also: "motorbike"}
  bicycle: {also: "bike"}
  dryer: {also: "drier, tumble dryer"}
  tyre: {also: "tire"}
  medicine: {also: "medication", kinds: "pill"}
  shoe: {kinds: "boot, sneaker, slipper, sandal"}
  clothes: {also: "clothing, garment, laundry", kinds: "shirt, jacket, coat, trousers, pants, sweater, dress, sock"}
  dish: {kinds: "plate, bowl"}
  fruit: {kinds: "apple, banana, orange, pear, lemon, grape, lime, mango, peach, strawberry, melon, avocado"}
  vegetable: {kinds: "onion, carrot, potato, tomato, cucumber, pepper, broccoli, garlic, cabbage, lettuce, spinach, celery,
    mushroom, eggplant, zucchini, bean, pea, corn, ginger, leek, radish, pumpkin, chili"}
  food: {also: "snack, meal", kinds: "sandwich, fruit, vegetable, bread, pizza, cake, cookie, egg, cheese, meat, chicken,
    beef, fish, sausage, bacon, pasta, noodle, pastry, soup, salad"}
  liquid: {kinds: "water, oil, milk, juice, coffee, tea, sauce, vinegar, broth, syrup"}
  ingredient: {kinds: "food, liquid, flour, sugar, salt, yeast, butter, dough, spice, rice, mixture, batter,
    seasoning, herb, cream, honey, yogurt, chocolate", broad: true}
  seasoning: {also: "condiment", kinds: "salt, pepper, spice, herb"}
  vegetation: {kinds: "plant, leaf, weed, vine, grass, branch, flower"}
  container:
    also: "vessel, receptacle"
    broad: true
    kinds: >-
      box, cup, bottle, jar, can, bag, bowl, pot, pan, jug, tray, basket, bucket, bin, toolbox, planter, pack, packet,
      basin, tub, pitcher, kettle, canister, tank, barrel, beaker, vial, pouch, sachet, colander, wok, saucepan, skillet, vase
  utensil: {also: "cutlery, kitchen utensil, kitchen tool", kinds: "spoon, fork, knife, spatula, ladle, whisk, scoop, tongs,
    chopstick, peeler, grater, sieve, strainer, rolling pin, skimmer"}
  tool:
    also: "implement, instrument, equipment"
    broad: true
    role: with  # whatever an action was done with is a tool as well,
    never: substance  # unless it is one of these
    kinds: >-
      utensil, screwdriver, wrench, hammer, pliers, drill, saw, chisel, clamp, cutter, scissors, brush, paintbrush,
      broom, mop, dustpan, trowel, shovel, rake, pruner, shears, scraper, roller, sandpaper, sponge, torch, iron,
      needle, pencil, ruler, hose, towel, cloth, rag, vacuum, mallet, ratchet, allen key, hex key, crowbar, axe, hoe,
      spade, sickle, secateurs, sander, grinder, planer, jigsaw, hacksaw, stapler, tweezers, caliper, tape measure,
      multimeter, soldering iron, glue gun, funnel, squeegee, duster, sprayer, blower, mower, trimmer, pen, marker
  seat: {kinds: "chair, sofa, bench"}
  furniture: {kinds: "seat, table, bed, cabinet, shelf, drawer"}
  surface: {kinds: "table, counter, workbench, floor, shelf, board, wall, rack, bench, platform, slab", broad: true}
  storage:
    also: "storage area, storage location, storage place, storage space, storage container"
    kinds: "cabinet, drawer, shelf, rack, toolbox, box, hanger, hook, refrigerator"
  cooking vessel: {also: "cookware", kinds: "pot, pan, wok, saucepan"}
  stove: {also: "cooker, hob, burner, heat source"}
  substance: {kinds: "ingredient, mixture, soil, sand, dust, debris, paint, glue, soap, detergent, grease, wash", broad: true}
  glue: {also: "adhesive"}
  fabric: {also: "textile", loosely: "cloth, clothes"}
  room: {kinds: "pantry, shed, greenhouse, corridor, hall, ward, lounge, lobby, storeroom, stockroom, classroom, cellar, kitchen, bedroom, bathroom, office, garage, hallway, workshop, lab, laboratory, warehouse"}
  location: {also: "place, spot, destination", kinds: "surface, furniture, storage, sink, room, stack, pile, heap", broad: true}
  appliance: {kinds: "refrigerator, oven, microwave, stove, kettle, toaster, washing machine, dishwasher, blender,
    mixer, dryer, freezer, iron, vacuum"}
  device: {also: "gadget", kinds: "appliance, machine, phone, computer, remote, camera, timer, tablet, drill", broad: true}
  fastener: {kinds: "screw, bolt, nut, nail, rivet, clip, staple"}
  animal: {also: "pet", kinds: "cat, dog, bird"}
  vehicle: {kinds: "car, bicycle, motorcycle, scooter, truck, cart"}

# Nouns that need no entry. Listing one lets a typing error be mended to it, and supplies what the dictionary lacks.
other_nouns: >-
  robot, door, doorway, doorknob, window, mirror, paper, pen, key, wallet, watch, camera, groceries, plant, toy,
  keyboard, mouse, monitor, tablet, clock, vase, umbrella, hat, cap, glove, lid, cone, pyramid, triangle, screw, bolt,
  nut, wire, cable, rope, tape, soap, card, coin, map, mat, rug, fan, bat, pin, cane, cord, comb, bell, belt, boat,
  hair, face, letter, ladder, candle, napkin, magazine, newspaper, suitcase, toothbrush, battery, charger,
  bearing, badge, smoke, fire, money, cash, note, homework, controller, gift, sample

# Nouns that take no "a".
mass_nouns: >-
  food, water, oil, milk, juice, coffee, tea, bread, cheese, meat, rice, flour, sugar, salt, butter, dough, medicine,
  paper, soap, glue, paint, soil, sand, dust, wood, furniture, equipment, clothing, laundry, hair, stuff

# also: other ways to say it. includes: narrower verbs or relations, as a world spells them, that count as it.
# loosely: verbs that a written description may use for it, tried at a lower confidence if it is not found.
# lasting: it names a condition, so "does he hold it" asks about now. leaves: the state that it brings about.
# hides_object: it is often seen without its object, so finding no object does not rule one out.
# preposition: what a reason puts before its object.
# nouns: nouns for it that cannot be worked out. perhaps: verbs that it may stand for as a last resort.
# back: those of its names that also say that the thing goes where it came from.
# out: those that also say that it was in something. receives: those that are true of whoever is given it, too.
# places: with somewhere to go, it is "put down" in a world that never records it.
# spreads: to "brush oil on it" is to "brush it with oil".
# rests: a thing does it by being on or in something. arrives: a thing does it by being put in that role.
# in_state: a thing does it by being in that state.
# needs_no_object: "between walking and closing the box" does not mean walking the box.
# by_itself: "the door opened" means that it was opened.
# continuous: what its continuous form means: "is lying down" is "is lying".
# of_persons: a camera sees it only of persons, so it cannot deny it of a thing.
# changes: it counts in "what changed". scope: it stands for any action, or any that uses a thing, whether
# that thing is the object or has one of the roles.
verbs:
  do: {also: "perform", scope: any}
  handle: {also: "manipulate, deal with", includes: "holding, touching", scope: any}
  interact with:
    also: "interact, work with"
    includes: "holding, touching"
    scope: any
    roles: "with, on, onto, in, into, inside, to, from"
  use: {also: "utilize, utilise, employ, involve, require", scope: use, roles: "with, using, in, into, inside"}
  take:
    also: "pick up, grab, pick, get, fetch, retrieve, snatch, nab, swipe, nick, scoop up, lift up, take up, take away, take out, get out, get hold of"
    includes: "lift"
    perhaps: "remove, carry"
    out: "take out, get out"
    receives: "get, get hold of"
    changes: true
  put down:
    also: "put, place, set down, set, lay down, put back, place back, set back, return, place down, replace, deposit,
      lay, pop down, plonk down, set aside, put aside, lay aside"
    includes: "put away, position"
    back: "put back, place back, set back, return, replace"
    changes: true
  put away: {places: true, also: "stow, shelve, tuck away, pack away", loosely: "store"}
  send: {includes: "put down, put, place, set down, put away, throw, drop, transfer, carry, move, pour, insert, give"}
  go in: {also: "go into, go inside, end up in, land in, go back in, go back into, make it into, get into", includes: enter, arrives: in}
  go on: {also: "go onto, end up on, land on, go back on", arrives: "on"}
  go to: {also: "go back to, go over to, head to, return to", includes: enter, arrives: to}
  go: {in_state: "on"}
  come from: {also: "come out of, come off", arrives: from}
  drop: {perhaps: "put down, release"}
  hang: {places: true, also: "hang up", perhaps: "put down"}
  put on: {loosely: "wear, turn on"}
  brush: {spreads: true}
  sprinkle: {spreads: true}
  spray: {spreads: true}
  rub: {spreads: true}
  pack: {places: true}
  file: {places: true}
  load: {places: true, loosely: "put down, insert, pour"}
  unload: {loosely: "remove, take"}
  store: {also: stash, places: true, includes: "put away", loosely: "put down"}
  collect: {also: "gather", includes: "pick up, take, scoop"}
  transfer: {places: true, includes: "move, carry, pour", loosely: "put down, scoop"}
  prepare: {includes: "cook, mix, stir, knead, roll, shape, cut, slice, chop, peel", loosely: "wet, dip, sand"}
  cook: {loosely: "fry, boil, bake, heat, stir"}
  season: {loosely: "sprinkle"}
  coat: {loosely: "apply, spread, brush, paint, dip"}
  paint: {loosely: "apply, brush"}
  wet: {also: "moisten, dampen", loosely: "dip, soak, rinse, spray"}
  dip: {also: "immerse, submerge, dunk", loosely: "soak"}
  pour into: {also: "pour in"}
  apply: {includes: "spread", loosely: "pour, sprinkle, brush, rub, attach"}
  insert: {places: true, includes: "put in, push in, plug in", loosely: "attach"}
  install: {places: true, also: "mount", includes: "attach, connect, fit, insert", loosely: tighten}
  secure: {also: "fasten", loosely: "tighten, attach, tie"}
  seal: {includes: "close", loosely: "cover"}
  activate: {includes: "turn on, switch on, start", loosely: "set, press"}
  dry: {also: "dry off", loosely: "wipe"}
  hold: {also: "hold on to, hold onto, hang on to, hang onto, keep hold of, keep, have hold of, hold up, hold steady, hold in place, grip, grasp, clutch, wield", includes: "carry, carrying", lasting: true}
  have: {also: "possess", includes: "hold, holding, carry, carrying, take, pick up, wear, wearing", lasting: true}
  carry: {also: "carry around, carry off, carry away, walk off with, lug, haul", perhaps: "hold", lasting: true}
  bring: {places: true, also: "bring in, bring over, bring back, bring out, bring along, carry in", includes: "carry, deliver", loosely: "give, take"}
  touch: {includes: "hold, holding, take, pick up, put down, carry, open, close, push, pull, press", lasting: true}
  move: {also: "relocate, shift, transport", includes: "take, carry, transfer, push, slide", loosely: "put down", by_itself: true, places: true}
  open: {also: "open up", leaves: open, changes: true, by_itself: true}
  close: {also: "shut, close up", leaves: closed, changes: true, by_itself: true}
  turn on: {also: "switch on, power on, power up, fire up, start up, come on, come back on, flick on, turn back on, switch back on", leaves: "on", changes: true, by_itself: true}
  turn off: {also: "switch off, shut off, deactivate, power off, power down, shut down, go off, flick off, turn back off, switch back off", perhaps: "close", leaves: "off", changes: true, by_itself: true}
  drink:
    also: "drink from, drink out of, sip, sip from, take a sip, take a sip from, take a drink, have a drink"
    preposition: from
    hides_object: true
    needs_no_object: true
  eat: {also: "consume, eat from, eat up, snack on, take a bite, take a bite of", hides_object: true, needs_no_object: true}
  sit down: {also: "take a seat, have a seat", includes: "sit, sit on, sit at, sit in", changes: true, needs_no_object: true,
    continuous: sit}
  sit: {includes: "sit down", lasting: true}
  sit on: {also: "sit in, sit down on, sit down in, sit upon", lasting: true, rests: true}
  stand on: {lasting: true, rests: true}
  hang on: {also: "hang from", includes: hang, lasting: true, rests: true}
  rest on: {also: "rest in", lasting: true, rests: true}
  sit at: {also: "sit down at", lasting: true}
  stand up: {also: "get up, get back up, stand back up, rise", changes: true, needs_no_object: true, continuous: stand}
  stand: {includes: "stand up", lasting: true}
  lie down: {changes: true, needs_no_object: true, continuous: lie}
  lie: {includes: "lie down", lasting: true}
  lie on: {also: "lay on, lie down on, lie in, lay down on", lasting: true, rests: true}
  fall:
    also: "fall down, fall over, topple over, collapse, have a fall, take a fall, take a tumble, have a tumble, tumble"
    changes: true
    needs_no_object: true
    of_persons: true
  fall on: {also: "fall to, fall down on, fall down to, fall over on", of_persons: true}
  walk: {also: "walk around, walk about, stroll", needs_no_object: true}
  start: {includes: "turn on, switch on"}
  run: {in_state: "on", includes: "turn on"}
  stop: {includes: "turn off, switch off"}
  walk through: {also: "go through, pass through"}
  enter: {also: "enter in, enter into, come in, arrive, walk in, appear, show up, turn up, come into, come back in, come back into, walk into, step in, step into", arrives: in, changes: true, needs_no_object: true}
  leave: {also: "exit, go out, go away, depart, walk out, walk away, go out of, walk out of, step out, step out of, head out", changes: true, needs_no_object: true}
  watch: {also: "look at, watch at, stare at, view, look out of, look outside, watch outside", lasting: true}
  inflate: {also: "pump up, blow up"}
  wear: {lasting: true}
  throw: {also: "toss, throw away, throw out, chuck, chuck away, chuck out, toss out, fling, hurl", loosely: "discard, drop, put down"}
  tidy up: {also: "tidy"}
  clear: {also: "clear away", loosely: "take, remove"}
  organize: {also: "organise", includes: "arrange, sort", loosely: "adjust, position, put down"}
  wash: {also: "wash up", loosely: "scrub, rinse"}
  clean: {also: "clean up", includes: "wash, wipe, scrub, rinse, wipe off", loosely: "brush, sweep, brush off, dust, polish",
    nouns: "cleanup"}
  scrub: {also: "scour", loosely: "wash, rub, wipe, brush"}
  lift: {also: "raise, hoist", loosely: "take"}
  push: {includes: "press"}
  press: {also: "press down, push down", loosely: "push"}
  inspect: {also: "examine, check, verify, look over, scrutinize"}
  unscrew: {loosely: "loosen"}
  screw: {also: "screw in, drive in", loosely: "tighten, drill"}
  drive: {loosely: "screw, hammer, drill, tighten"}
  loosen: {also: "untighten, unfasten, undo, slacken", includes: "unscrew"}
  tighten: {includes: "screw in", loosely: "screw, secure"}
  cut: {includes: "slice, chop, trim, dice, snip, saw, prune"}
  slice: {loosely: "cut, chop"}
  chop: {also: "dice, mince", loosely: "cut, slice"}
  trim: {also: "snip, clip", loosely: "cut, prune"}
  divide: {also: "split, portion, separate", loosely: "cut, break, tear, remove"}
  mix: {also: "combine, blend", includes: "stir, whisk"}
  stir: {loosely: "mix, whisk"}
  add: {includes: "pour, sprinkle", loosely: "put down, scoop"}
  connect: {also: "join, hook up", includes: "plug in", loosely: "attach, insert"}
  disconnect: {includes: "unplug", loosely: "remove"}
  attach: {also: "affix", includes: "connect, fit, insert, secure, screw in, install, mount, fasten"}
  remove: {also: "detach, extract", includes: "take, pull out, pull off, take off, take out, withdraw, unscrew, wipe off, brush off, shake off, uproot", loosely: "take, loosen, pull",
    perhaps: "wipe, brush, scrape, peel"}
  pull out: {also: "draw out", loosely: "remove"}
  release: {also: "let go of, let go, free", loosely: "put down"}
  receive: {also: "accept", receives: "receive, accept"}
  give: {also: "hand over, hand, pass, give back, hand back, pass back, pass on, pass over, hand off, hand on", changes: true}
  fix: {also: "repair, mend, maintain", loosely: "tighten, attach, adjust", nouns: "maintenance"}
  adjust: {also: "tweak, fine tune", loosely: "align, position, turn, set"}
  assemble: {includes: "attach, connect, fit, insert, install", loosely: "position, screw, tighten, put down"}
  disassemble: {also: "dismantle, take apart", includes: "remove, unscrew, detach, loosen, untighten, pull out"}
  steady: {also: "stabilize, stabilise, support", loosely: hold}
  measure: {also: "take measurements, take a measurement, take the measurement of, take a measurement of,
    take measurements of, gauge"}
  treat: {loosely: "wipe, sand, paint, polish, apply"}
  smooth: {also: "smoothen, smooth out", includes: "sand, plane, polish", loosely: "iron, shave, wipe"}
  fill: {also: "fill up, refill", loosely: "pour"}
  cover: {also: "cover up", loosely: "wrap, close"}
  shape: {includes: "mold, mould", loosely: "knead, roll, twist, stretch, carve"}
  flatten: {loosely: "roll, press, iron"}
  rotate: {also: "spin", includes: "turn, twist"}
  position: {also: "reposition", loosely: "align, put down"}
  align: {also: "line up", loosely: "position, adjust"}
  discard: {also: "dispose of, dump, bin, get rid of", includes: "throw, throw away", places: true, loosely: "empty, drop", perhaps: "put down, pour", nouns: "disposal"}
  introduce: {loosely: "add, take"}
  access: {loosely: "open, take"}
  operate: {includes: "turn on, turn off, press", loosely: "adjust, set, open, turn, use"}
  work on: {scope: use, roles: "on, of"}
  contact: {also: "come into contact with, make contact with", scope: any, roles: "with, on, onto, in, into"}

other_verbs: >-
  read, write, pour, work, lie, lay, run, go, come, jump, fall, drop, pull, turn, lean, wave, point, smile, laugh,
  talk, speak, sneeze, sleep, cook, play, look, wipe, sweep, fold, fill, empty, adjust, lift, shake, kick,
  hit, break, press, type, dance, dress, undress, climb, reach, arrange, lock,
  unlock, hang, cover, paint, screw, stack, scan, weld, catch, snuggle, knead, peel, dip, rinse, tie, make, steal,
  glue, sew, stitch, knit, drill, hammer, solder, grate, sieve, squeeze, spray, drain, flip, unfold, unwrap, unplug, disconnect,
  lubricate, inflate, prune, harvest, sort, straighten, assemble, pack, unpack,
  text, fight, pray, sign, study, dial, test, weigh, rivet, film, greet, shoot, aim, signal, cheer,
  let, deal, feel, draw, build, dig, find, keep, stick, bend, hide, ride, blow, bite, feed, grind, strike, bind, wind,
  light, wring, swing, meet, swim, sing, kneel, wake, freeze

# values: each with its other names. loosely: as for nouns.
# or_label: a thing that lacks the attribute answers with its label.
attributes:
  color:
    also: "colour, hue, shade"
    values:
      {red: "crimson, scarlet", green: "", blue: "navy, dark blue", yellow: "gold, golden", purple: "violet, magenta",
       cyan: "teal, aqua, turquoise, light blue", gray: "grey, silver, chrome", brown: "bronze, copper, tan",
       black: "", white: "", orange: "", pink: "", beige: ""}
    loosely: {blue: cyan, yellow: brown, orange: brown, pink: purple, white: gray, black: gray, green: cyan}
  size:
    also: "height"
    values: {small: "tiny, little, short", medium: "medium sized, mid sized", large: "big, huge, tall, giant"}
  material:
    also: "texture, surface, finish, substance, sheen"
    values:
      {metal: "metallic, shiny, reflective, glossy, steel", rubber: "matte, matt, dull, rubbery",
       wood: "wooden", plastic: "", ceramic: "", glass: "", paper: "", cardboard: ""}
  shape: {also: "form", or_label: true}
  type: {also: "kind, sort, category, label", or_label: true}
  name: {}
  appearance: {}  # the label and all attributes at once

# Each state, its other names, and the state that it rules out.
states:
  open: {also: "ajar, wide open", opposite: closed}
  closed: {also: "shut", opposite: open}
  "on": {also: "switched on, turned on, powered on", opposite: "off"}
  "off": {also: "switched off, turned off, powered off, powered down", opposite: "on"}

# Where one thing is from another. The directions are worked out from places; the rest are facts.
# includes: narrower relations, as a world spells them, that count as it.
relations:
  left of: {also: "to the left of, on the left of, on the left side of, to the left side of, left from, to left of"}
  right of: {also: "to the right of, on the right of, on the right side of, to the right side of, to right of"}
  in front of: {also: "front of, infront of, ahead of, in the front of, to the front of"}
  behind: {also: "in back of, in the back of, at the back of, to the back of, to the rear of"}
  above: {also: "over"}
  below: {also: "under, beneath, underneath"}
  near: {also: "next to, beside, close to, near to, adjacent to, alongside, nearby", symmetric: true}
  "on": {also: "on top of, upon, atop", includes: "sitting on, lying on"}
  in: {also: "inside, inside of, within"}

# The parts that things play in an action, and the prepositions that a world may record each under.
roles:
  with: "using"
  from: "off, out of, off of"
  "on": "onto, upon, on top of, on to, down"
  in: "into, inside, in to"
  to: "onto, into, on, in, inside, down, toward, towards"
  place: "on, onto, in, into, inside, to, at, under, down"
