# The small words that the grammar's rules refer to. What nouns and verbs mean is in lexicon.yaml.

# A rule names one of these as $name. Its phrases are interchangeable.
classes:
  be: is, are, was, were
  have: has, have, had
  do: do, does, did
  that: that, which, who
  what: what, which
  a: a, an, any, some
  the: the, this, that, these, those, his, her, their, my, our, your
  all: all, every, each, all of, each of, every one of, both of
  they: they, he, she, him, her
  it: it, them, that one
  someone: someone, somebody, anyone, anybody
  something: something, anything
  others: the others, the rest, all the others, all the rest, all of the others, all others, everything else, any other
  how_many: >-
    what is the count of, what is the total count of, what is the amount of, what is the total amount of,
    how many, what number of, what is the number of, what is the total number of, count, count the, number of
  same: same, exact same, very same, identical, equal, matching
  same_number: the same number of, an equal number of, equal number of, equal numbers of, the same amount of, an equal amount of, as many
  made_of: made of, made from, made out of, composed of, made up of, made with
  shares: has, have, had, shares, share, sharing, having, with, of
  exactly: directly, immediately, just, right, exactly, slightly
  located: located, positioned, situated, parked, stationed, placed, sitting, standing, lying, resting, found
  in_sight: >-
    present, visible, shown, represented, pictured, seen, displayed, depicted, here, in here, around here, in view, in sight, in total, total, in all,
    altogether, of all sizes, of any color, of any size
  scene: pic, picture, image, photo, photograph, scene, frame, view, group, grouping, set, room, display, camera, screen, video
  appear: >-
    appear, appears, exist, exists, can be seen, can you see, do you see, can you count, can you find, do you count,
    can be found, show
  most: >-
    occurs the most, occurs most, occurs most often, appears the most, appears most, appears most often,
    appears the most often, is seen the most, is seen most, is seen most often, is shown most often, is shown the most,
    is there the most of, is there most often, are there most often, is there most of, is shown most, are there the most of, are there most of, is there more of,
    are there more of, is used the most, is represented the most, is repeated the most, has the most objects, has the most things,
    has the most items, has the most shapes, has the most, is most frequently seen, is most often seen, is most commonly seen,
    is used most, is used most often, is repeated most, shows up the most, shows up most, shows up most often, do you see the most,
    do you see the most of, appears the most times, appears most frequently, occurs most frequently, is the majority, is dominant, is predominant, predominates
  least: >-
    occurs the least, appears the least, is seen the least, is there the least of, is there the fewest of,
    are there the fewest of, are there the least of, has the fewest objects, has the least objects, has the fewest
  recurs: >-
    appear more than once, appears more than once, occur more than once, occurs more than once, shows up more than once,
    show up more than once, is used more than once, are used more than once, is repeated, are repeated, repeats, repeat
  common: common, frequent, prevalent, numerous, popular, abundant, prominent, represented, used, dominant, predominant
  nearest: nearest, nearest to, closest, closest to, nearer to, closer to
  farthest_from: farthest from, furthest from, farthest away from, furthest away from, most distant from
  viewer: the camera, the viewer, you, us, me, the robot, the front, the foreground
  alone: >-
    only, single, lone, sole, one, separate, distinct, individual, various, total, specific, particular, visible, main, primary, physical,
    3d, 3 d, three dimensional, geometric, geometrical
  act: type of action, kind of action, action, actions, operation, operations, activity, activities, step, steps, technique, task, tasks, event, events, motion, work
  spell: sequence, sequences, process, phase, stage, procedure, cycle, cycles, session, routine, phases, processes, series, period, workflow, job
  aspect: surface, area, location, position, part, parts, component, components, material
  stage: phase, stage, step, steps, part
  all_along: the whole time, the entire time, all the time, all along, at all times
  steady: steady, still, stable, in place
  round: run, runs, round, rounds, bout, bouts, instance, instances, repetition, repetitions
  then: then, later, afterwards, afterward, subsequently
  in_a_row: in a row, consecutively, in succession, back to back, successively
  consecutive: consecutive, successive
  alternated: alternated, alternates, was alternated, is alternated, was interleaved, was performed in alternation
  at_first: initially, originally, at first, at the start, at the outset, at the very start, at the very beginning, in the beginning, at the beginning, to begin with, to start with
  occasion: time, instance of, occurrence of, round of, time that
  occurred: >-
    occurred, occurs, happened, happens, took place, takes place, began, begins, started, starts, was performed,
    were performed, is performed, was done, were done, was made
  ended: >-
    ended, ends, finished, was completed, were completed, is completed, are completed, was complete, were complete,
    is complete, are complete, had finished, had ended, has finished, had been completed, were done, was over, was finished, were finished, is finished, is done, completed
  completing: completing, finishing, completion of, the completion of, the end of, they finished, the person finished
  starting: starting, beginning, initiating, the start of, the beginning of
  story: sequence, scene, video, clip, recording, process, task, sequence of events, sequence of actions, procedure, action sequence, workflow, recording session,
    preparation, preparation process, job, work, project, activity, session, routine, workflow process
  still: >-
    ever, still, any more, anymore, any longer, already, also, actually, really, then, currently, successfully, now, right now, just now,
    at the moment, at the minute, at this moment, at present, as well, too, so far, yet, at all, at any time, at any point, at some point, earlier,
    subsequently, later, afterwards, eventually, temporarily, briefly, previously, specifically, personally, himself, herself, themselves, directly, physically, actively
  usually: >-
    repeatedly, usually, primarily, mainly, mostly, frequently, most often, most frequently, the most,
    more often, more frequently, regularly, commonly, typically, most commonly, most, multiple times, several times, many times, continuously
  besides: other than, besides, except, except for, apart from, aside from, excluding, not counting, not including
  in_that_respect: colored, coloured, sized, finish, finished, textured, toned, tinted, hued
  alike: identical, alike, duplicate, exactly alike
  matches: match, matches, matching
  is_unique: >-
    is unique, appears only once, only appears once, occurs only once, is different from the rest, is used only once, is only used once,
    is different from all the rest, is different from the others, is different than the others, is there only one of
  most_of: most, most of, the majority of, more than half, more than half of, over half of
  gone: gone, missing, absent
  vanished: disappear, disappeared, vanish, vanished, go missing, went missing, gone missing
  did_you_see: did you see, did you notice, have you seen, did the camera see, did the robot see
  receives: received, receives, receiving, underwent, undergoes, undergoing, went through, goes through
  stayed: remained, remains, stayed, stays, was kept, is kept, were kept
  whole: entire, whole, overall, complete, full, main, actual, subsequent, successive, separate, individual
  together_with: >-
    simultaneously with, together with, along with, at the same time as, in conjunction with, in combination with,
    concurrently with
  at_once: at the same time, simultaneously, together, at once
  passed: passed, elapsed, went by, was there, was it
  destination: destination, resting place, resting location, resting position
  seems: look, appear, seem, appear to be, seem to be, look to be
  tag: >-
    did not he, did not she, did not they, did not it, has not he, has not she, have not they, is not it, is not he,
    is not she, are not they, was not it, was not he, was not she, were not they, does not he, does not she, yeah, yes, right, correct,
    is that right, is that correct, is it not, was it not, are they not, did he not, did she not, did they not, is not there, are not there
  tag_after_a_negative: >-
    did he, did she, did they, did it, has he, has she, have they, has it, is it, is he, is she, are they, was it, was he, was she,
    were they, does he, does she, does it, do they, is there, are there
  seeking: i can not find, i am looking for, i have lost, i lost, i need, we need
  # Courtesies and asides that may end, or open, any text.
  closing: >-
    please, pls, plz, thx, pray, or not, thanks, thank you, thanks a lot, thanks so much, thanks ever so much, thank you very much, many thanks, cheers, ta,
    robot, mate, darling, dear, my dear, love, pet, buddy, pal, man, friend, sorry, ok, okay, again please, for me, for us, would you, will you,
    could you, can you, if you can, if you could, if you would, if you please, if you do not mind, if you do not mind me asking,
    if you do not mind my asking, if i may ask, if possible, if it is no trouble, if it is not too much trouble, if that is ok,
    if that is okay, if that is all right, when you can, when you get a chance, when you get a moment, when you have a moment,
    when you get a minute, when you have a minute, when you get a sec, do you know, do you remember, do you recall, do you reckon,
    do you think, did you see, did you notice, can you tell me, can you remember, can you check, any idea, i wonder, i forget,
    by the way, by any chance, out of interest, out of curiosity, anyway, exactly, precisely, roughly, altogether, in total, in all, all told, overall, there is a dear, there is a love
  opening: >-
    do you remember, do you recall, can you check, show me, can you show me, i want to know, let me know,
    please, tell me, please tell me, can you tell me, could you tell me, do you know, hey, robot, so, ok, and,
    quick question, i was wondering, i wonder, do you happen to know, i need to know, remind me, check, could you check, hey robot, okay,
    um, sorry, excuse me, hi, hello
  aside: >-
    oh, ooh, ah, uh, er, erm, hmm, umm, oi, yo, hiya, gosh, goodness, well, right, alright, all right, now, but, then, also, anyway,
    actually, just, kindly, pls, plz, would you be so good as to, would you be so kind as to, would you be kind enough to, yeah, listen, look, hang on, wait, darling, dear, love, mate, good morning, good afternoon, good evening,
    sorry to bother you, pardon me, forgive me, by the way, out of interest, out of curiosity, just curious, i am curious, i am just curious,
    just wondering, just checking, just to check, just to confirm, just to be sure, to confirm, to be clear, for the record, for the log,
    for the report, for the inventory, for the handover, for my notes, quick one, quick check, one more thing, last thing, one question,
    question, hypothetically, be a dear and, be a love and, do me a favor and, do me a favour and, do us a favour and,
    any idea, would you know, would you happen to know, would you tell me, will you tell me, can you say, could you say,
    can you remember, can you recall, can you remind me, could you remind me, can you let me know, could you let me know,
    could you please tell me, can you please tell me, i would like to know, we need to know, i am wondering, may i ask, can i ask,
    i forget, i can not remember, did you notice, did you see, did you catch, do you think, do you reckon, find out, tell us, state, report,
    confirm, verify, double check, can you confirm, could you confirm, can you verify, could you verify
  now: >-
    now, right now, just now, at the moment, at this moment, in this moment, at the minute, at present, currently, presently,
    at this point, as it is, as it stands, as things stand, as of now, rn, atm, still, then, as well, too, either, though
  speaker: me, myself, we, us, yourself
  we_have: have we got, do we have, we got, we have, we have got, do we have left, have we got left
  supposing: >-
    if, what if, suppose, suppose that, supposing, supposing that, imagine, imagine that, imagine if, assume, assume that, assuming,
    assuming that, picture this, what about if, how about if, pretend, pretend that, say, say that, let s say, lets say, let us say, let s suppose, let s assume, let s imagine,
    provided, provided that, given that, in case, in the event that, even if
  while: when, while, at the moment, at the moment when, at the moment that, at the time, at the time when, at the time that
  after: after, once, as soon as
  question_word: >-
    what, which, who, whom, whose, where, why, how, is, are, am, does, do, would, will, can, could, was, were, did, has, have, count, list,
    on what, in what, on which, in which, anything, anyone
  performed: do, done, perform, performed, run, make, made, carry out, carried out, complete, completed
  removed: gone, removed, missing, absent, taken away, out of the way
  changes: >-
    happens, changes, becomes, would happen, will happen, is going to happen, would change, will change, does change,
    would be different, will be different, would become, will become
  is_it_possible: is it possible to, is it possible for, would it be possible to, would it be possible for, will it be possible to
  how_to: >-
    how do i, how do we, how do you, how can i, how can we, how can you, how could i, how should i, how can the robot, how to,
    what do i need to do to, what do i have to do to, what should i do to, what do i do to, what should i do before,
    what do i need to do before, what are the steps to, is there a way to, is there any way to

# A rule names one of these by its category, and is given the phrase's meaning.
categories:
  Be: {present: "is, are, am", past: "was, were, has been, have been, had been"}
  Do: {present: "do, does", past: did}
  Order:
    before: before, by the time, prior to, ahead of, in advance of, preceding, earlier than, until
    after: after, following, subsequent to, later than, since, once, upon
    during: at the moment when, at the moment that, at the moment, at the time when, at the time that, at the time, at the point when, while, during, when, as, whilst, at the same time as, simultaneously with, throughout
  Comparison:
    more: more, greater, larger, higher, bigger
    less: fewer, less, smaller, lower
  Bound:
    more: more than, over, longer than
    less: fewer than, less than, under
    at least: at least
    at most: at most, no more than
    equal: exactly, only, just
  Superlative:
    left: leftmost, left most, far left, farthest left, furthest left, left hand, lefthand
    right: rightmost, right most, far right, farthest right, furthest right, right hand, righthand
    front: frontmost, front most, foremost, nearest, closest, farthest forward, furthest forward, most forward
    back: rearmost, rear most, backmost, back most, farthest, furthest, most distant, farthest away, furthest away
    top: topmost, highest, uppermost
    bottom: bottommost, lowest
    middle: most central, centermost, centremost, middlemost, most centered
    large: largest, biggest, tallest
    small: smallest, tiniest, littlest, shortest
  Comparative:
    large: larger, bigger, taller
    small: smaller, tinier, shorter
    front: closer, nearer, further forward
    back: farther, further, farther away, further away, farther back, further back
    left: further left, farther left, more to the left, further to the left, farther to the left
    right: further right, farther right, more to the right, further to the right, farther to the right
    top: higher, higher up
    bottom: lower, lower down
  Side:
    left: left, left side, left hand side
    right: right, right side, right hand side
    front: front, foreground, forefront
    back: back, background, rear
    top: top
    bottom: bottom
    middle: middle, center, centre, central
  Lasting: {longest: "longest, longer, the longest, for longer, for the longest time, the longest time, more time",
    shortest: "shortest, shorter, the shortest, for the shortest time, the shortest time, less time, the least time"}
  Ordinal:
    {"1": "very first, initial, earliest, initially, originally",
     "-1": "last, very last, final, latest, most recent, most recently, finally",
     "-2": "second to last, second last, penultimate, next to last"}
  Unit: {"1": "s, sec, secs, second, seconds", "60": "min, mins, minute, minutes", "3600": "h, hour, hours",
    "86400": "day, days"}
  Preposition:
    {with: "with, using", from: "from, out of, off, off of", "on": "on, onto, on to, on top of, upon",
     in: "in, into, inside, inside of", to: "to, toward, towards", at: at, under: "under, beneath", around: around,
     through: through, over: over, along: along, against: against, behind: behind, near: "near, next to, beside"}
  Particle: {up: up, down: down, away: away, back: back, out: out, "off": "off", "on": "on", in: in, over: over}

# Words that no rule takes. They are never read as a new noun or verb, or as a typing error.
beyond_reach: >-
  why, because, if, unless, would, could, should, might, may, must, will, shall, want, wants, think, mean, like,
  almost, nearly, partly, too, very, about, without, except, than, whose, itself, be,
  today, yesterday, tomorrow, again, instead, together, probably, maybe, try, tried, forget, fail, refuse, pretend,
  intend, know, remember, need, seem, stop, start, begin, finish, keep, way, reason, purpose, pair, pairs, row, half, sides

# The dictionary has a visible sense for these, but it is seldom the one that a question means.
abstract: >-
  enjoy, realise, felt, taste, permit, remain, qualify, cast, facilitate, enable, proceed, repeat, hurry, admire, upset, manufacture,
  option, function, distance, angle, speed, weight, mass, volume, age, fraction, proportion, pattern, feature, shadow, world,
  weather, joke, pound, yard, meter, inch, dollar, tired, bored, sick, safe, atom, germ

# They say only how a thing was done, which no fact records. The question without one is offered, and not answered.
mere_adverbs: quickly, slowly, carefully, gently, quietly, suddenly, calmly, casually, firmly, neatly, hastily, loudly, gracefully

# Other words for what the rules spell. Steps are always reworded, and a question if it does not parse.
rewordings:
  and: as well as, along with, together with, plus
  two: a pair of, a couple of
  an other: a second
  "no": neither
  is not: ain t, aint
  you: u
  who: who all, who on earth, who the hell, who exactly
  what: what all, what on earth, what the hell, what exactly
  where: where on earth, where the hell, where exactly, whereabouts
  at: at like
  everything that: whatever
  a food: something to eat
  a liquid: something to drink
  everything except: all but, all except, everything but
  all other things: the rest, the others, all the others, all the rest, all others, the remaining ones
  not: no longer
  is holding nothing: s hands are empty, s hand is empty, s gripper is empty, s hands are free, is empty handed
  i am holding nothing: my hands are empty, my hands are free, my gripper is empty
  is empty and it is closed: is empty and closed, is closed and empty
  is empty and it is open: is empty and open, is open and empty
  the same color as: in the color of, to match

# The same for a question about the state after some steps. No step moves a held thing about, so to carry it is to hold it.
afterwards:
  "": >-
    then, now, afterwards, afterward, anymore, any more, any longer, in the end, at the end, as a result, after that, after this,
    after all that, at that point
  be: end up, ends up, become, be found
  have: still have
  in it: in there, inside there
  on it: on there
  holding: carrying, left holding

# The learned parser takes the names of a word's classes as clues. Version 1 weights never saw these, so it is not given them.
unlearned_classes: performed, while, aside, now, we_have, speaker, supposing, after, question_word, removed, changes, is_it_possible, how_to
# Endings of such a question that ask how many there are.
totals: is that, s that, s that make, does that make, would that make, would that be, will that make, will that be
