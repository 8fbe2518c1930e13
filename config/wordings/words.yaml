# The words that fill the generated questions. docs/reference/formats.md explains the notation.

# Lists that <name> draws from, beside the lexicon's own nouns, verbs and values.
words:
  generic: thing, object, object, object, item, item, shape
  solid: cube, sphere, cylinder, ball, block, square, circle, box, cone
  site_noun: >-
    pallet, valve, pump, gasket, flange, bearing, bracket, hinge, panel, pipe, gear, spring, washer, rivet, filter, sensor, motor,
    fuse, socket, plug, switch, lever, handle, wheel, chain, pedal, tile, brick, plank, beam, parcel, envelope, sticker, vial,
    pipette, syringe, beaker, funnel, sieve, grater, peeler, loaf, noodle, mushroom, seed, sapling, fabric, button, zipper, collar,
    thread, ribbon, curtain, carpet, canvas, easel, trolley, drum, barrel, spool, nozzle, blade, casing, shaft, wedge, clip,
    cutting board, paper towel, drill bit, spray bottle, tape measure, power cord, circuit board, oil pan, glue gun, seat post
  new_noun: >-
    widget, sprocket, gizmo, lantern, anvil, thimble, mallet, stapler, crayon, pineapple, trumpet, helmet, goblet, satchel, pulley,
    piston, grommet, ratchet, skillet, colander, turnip, walnut, marker, folder, cassette, tripod, compass, magnet, pebble, domino
  site_verb: >-
    sand, drill, solder, crimp, polish, rinse, stir, grate, sprinkle, scrape, brush, spray, tap, twist, clamp, mark, trim, wrap, unwrap,
    unplug, lubricate, calibrate, weigh, sort, staple, iron, sew, rake, prune, flip, squeeze, drain, scoop, tilt, grease, test,
    pick up, put down, take, place, open, close, hold, remove, wipe, cut, wash, tighten, pick up, put down, take, place, open, close
  parted_verb: pick up, put down, put away, turn on, turn off, switch on, switch off, set down, take out, put back, wipe off
  lone_verb: sit down, stand up, walk, leave, enter, eat, drink, lie down, sneeze, run, arrive, wave
  kind: tool, tool, tool, container, utensil, ingredient, component, surface, liquid, food, appliance, location, vessel, body part, implement
  name: ana, ben, carla, dmitri, esra, farid, grace, hiro
  mark: lunch, handover, startup, shift change
  key: color, color, color, color, colour, shape, shape, shape, size, size, material, material, texture, finish, type
  site_value: grade premium, grade economy, pattern striped, pattern dotted, condition rusty, condition faulty, owner acme
  count: two, two, two, three, three, four, five, six, 2, 3, 4, 5, 7, 10
  span: 5, 10, 20, 30, 45, 90, two, three, five, ten, fifteen
  unit: second, second, minute, minute, hour
  state: open, closed, shut
  preposition: on, in, into, from, with, onto, to, under
  # For questions that must be refused.
  quality: >-
    visible only in part, fully visible, similar looking, lighter, darker, odd, special, flat, real, touching, heavy, fragile, expensive, hot, cold, dirty, broken, pretty, ugly, dangerous, sharp, old, wet, sticky, edible, hollow, darkest, brightest,
    heaviest, lightest, cheapest, oldest, best, favorite, useful, stable, transparent, magnetic, hidden, blurry, upright, symmetric, safe, new
  manner: >-
    quickly, slowly, carefully, gently, angrily, properly, correctly, safely, accidentally, deliberately, firmly, loudly, secretly, badly,
    on purpose, by mistake, with care, in a hurry, too hard, well, by the book, as instructed
  topic: >-
    france, japan, mars, the moon, pi, gravity, democracy, jazz, python, the internet, love, inflation, chess, shakespeare, the ocean, bitcoin,
    the president, my boss, the universe, dinosaurs, the election, football, history, london, electricity, the weather, dinner, life
  measure: >-
    price, weight, cost, temperature, age, brand, volume, meaning, purpose, smell, taste, speed, value, origin, population, capital, author,
    history, density, voltage, serial number, mood, shadow, reflection, function, definition, owner, area, angle

# Other ways to say one small thing. $name stands for any of them, and $any_name for any phrase of a class in
# lexicon_phrases.yaml.
variants:
  seen: >-
    (visible|shown|pictured|present|displayed|depicted|featured|included|captured|represented|showing|on display|on show|on view|in view|
    in sight|to be seen|to be found|being shown|being displayed|illustrated|portrayed|observable|here|around|available|show|seen|found|$any_in_sight)
  scene: (picture|image|photo|scene|frame|view|shot|pic|snapshot|illustration|rendering|arrangement|collection|group|set|layout|display|field of view|lot|bunch|screen)
  here: ((in|in|in|within|inside|on|from|across) (the|this|this|that|your) $scene|here|over here|$seen|$seen in (the|this) $scene)
  all_told: (in total|in all|altogether|all together|overall|total|all told|combined|in sum|put together|all in all)
  what: (what|what|which)
  that: (that|that|which)
  sits: (located|positioned|placed|situated|sitting|standing|lying|resting|set|found|seen|shown|stationed|parked|that appears|appearing|pictured)
  can_see: (can you see|do you see|can be seen|can you spot|can you find|can you count|do you count|can you make out|do you notice|do you observe|can we see|do we have|can i see|can one see|could you find|does the camera see|can be counted|can be found|have we got|are you seeing)
  count_of: ((what is|what would be|give me|give|tell me|find|state|report|work out|calculate|determine|i need) the (total |exact |overall |combined |||)(number|count|amount|quantity|tally|total|sum) of|count( up| all| all of|) the|(number|count|total|quantity) of|what (number|quantity|amount) of|tally( up|) the|add up the|how many total|how much|how many of)
  tell: (tell me|give me|name|state|identify|describe|say|report|find|specify|determine|list|point out|show me|can you name|can you identify|can you give me|i need|i would like)
  most: (most|the most|most often|most frequently|the most often|the most times|most commonly|more than any other|more than the others|the most frequently|most of all)
  least: (least|the least|least often|least frequently|the fewest times|the least often|less than any other)
  occurs: (occurs|appears|shows up|turns up|comes up|is seen|is shown|is used|is found|is present|is repeated|is represented|is featured|is pictured|is displayed|repeats|features|crops up|do you see|can be seen)
  common: (common|frequent|popular|prevalent|numerous|plentiful|abundant|widespread|repeated|used|seen|represented|typical|frequently occurring|commonly used|often seen|recurring)
  same: (same|same|same|exact same|identical|very same|matching|equal)
  after: (after|after|after|following|subsequent to|once done|once finished|after finishing|upon finishing|after having finished|after they were done|on finishing|after they finished|later than)
  before: (before|before|before|prior to|ahead of|in advance of|previous to|earlier than|before starting|before beginning|just prior to|leading up to|in preparation for)
  right: (right|immediately|directly|just|straight|promptly|instantly)
  while: (while|while|whilst|when|during|in the course of|in the middle of|in the process of|at the time of|while busy|in the act of)
  step: (step|steps|action|actions|operation|operations|task|tasks|activity|activities|work|stage|motion|motions|event|attempt|effort|$any_act)
  spell: (process|phase|sequence|stage|procedure|routine|session|cycle|period|part|portion|segment|workflow|job|$any_spell)
  story: ((in|during|throughout|over|across|within|over the course of|in the course of|at any point in) (the|this) (whole |entire |overall |full |observed |recorded |||)(sequence|video|clip|recording|process|task|procedure|session|footage|scene|job|workflow|activity|episode|series of actions|timeline|demonstration))
  first: (first|first|first|very first|initial|earliest|opening|starting)
  last: (last|last|last|very last|final|final|latest|concluding|most recent)
  firstly: (first|first|initially|at first|first of all|to begin with|to start with|at the outset|at the start|at the very beginning|before anything else|before all others|earliest)
  lastly: (last|last|finally|lastly|last of all|in the end|at the very end|most recently|at the close|to finish with|ultimately|after everything else|latest)
  used: (used|used|used|employed|utilized|needed|required|chosen|selected|relied on|put to use|wielded|necessary|essential|instrumental)
  main: (main|primary|principal|chief|usual|predominant|preferred|dominant|go to)
  mainly: (mainly|mostly|primarily|chiefly|predominantly|principally|most often|most frequently|repeatedly|consistently|habitually|routinely|over and over|again and again|time and again|most of the time|the most)
  ever: (ever|at any point|at some point|at any time|at all|actually|really|in fact|indeed|at some stage|by any chance|at least once)
  was: (was|was|was|is|got|has been|had been|gets|ended up being|was being|were|was|was $any_still)
  began: (began|started|begins|starts|commenced|got under way|took place|occurred|happened|was started|was begun|kicked off|could begin|was carried out|was performed|$any_occurred)
  ended: (ended|finished|was completed|was finished|was done|was over|concluded|had been completed|came to an end|was complete|wrapped up|had ended|were completed|stopped|$any_ended)
  opener: >-
    (please|hey|hi|hello|ok|okay|so|now|well|um|uh|and|also|hey robot|excuse me|quick question|question|one more thing|just checking|
    out of curiosity|by the way|i wonder|i was wondering|i am curious|tell me|please tell me|can you tell me|could you tell me|would you tell me|
    can you tell|do you know|do you happen to know|any idea|remind me|i need to know|i would like to know|let me know|check|can you check|
    can you say|from what you saw|based on what you see|as far as you know|according to the (video|recording|picture|image)|
    looking at (the|this) $scene|in (the|this) $scene|in (the|this) $scene|in (the|this) $scene|based on (the|this) $scene|$story)
  closer: (please|thanks|thank you|if you can|if you know|do you know|do you think|exactly|again please|for me|in (the|this) $scene|here|$story|if any|would you say)
