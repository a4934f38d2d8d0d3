"""The weight of each clue in `evidence`, in hundredths of log odds. A row names a move, then the cards it bears on.

They are part of `counter-v1`: other numbers make another bot, which `tools.fit_weights` can fit.
"""

from fh_agents.bots.weights import Weights

COUNTER_V1 = Weights(
    # `hand_odds`
    hand_clues="""
                           dealt   kept
        misere_with_joker   -180   -180
        misere_risk          -40   -120
        near_floor          -170   -230
        under_floor         -270    -85
        over_ceiling        -145    105
        far_over_ceiling       .    -75
        each_void            -20    210
    """,
    # `_note_discards`
    discard_clues="""
                    trumps  no_trumps  misere
        trump         -420          .       .
        ace           -290       -275     -40
        king           -25       -115     -35
        each_above      15         25     -20
        joker         -190       -130     -55
    """,
    # `_note_lead` and `_note_follow`
    play_clues="""
                                declarer  partner  defender  declarer_nt  partner_nt  defender_nt
        high_lead_lower               25      -10         .           65          20            .
        low_lead_lower                 .     -140      -195         -220        -170         -235
        high_lead_higher             120       20      -245          -15         -50         -120
        low_lead_higher               35       20        40          125          65           30
        lead_master_of_suit         -465     -250      -315         -185         -45         -230
        lead_other_masters            75     -300      -150           25           .          -65
        side_lead_trumps             -10       20        15          -15          15          -10
        side_lead_master_trump       -70      -25       -35          -15          15          -10
        win_cheaper                 -190      -75      -255         -135        -110         -155
        try_cheaper                  -85      -15       -90          -50         -60          -85
        try_higher                     .      -40         .           15         -85            .
        follow_lower                -335     -445      -520         -220        -315         -390
        second_hand_winners           30      -25         .           55         -20           15
        follow_winners               -75     -190      -235          -50        -160         -195
        follow_master               -120     -165       -60          -20         -80          -55
        throw_lower                 -270     -365      -475         -210        -355         -430
        throw_higher                  45        .       -25           40         -25          -35
        throw_ruffs                  -55      -85      -125          -70         -80         -125
    """,
    # `_note_misere_card`
    misere_clues="""
                      declarer  defender
        lead_lower         -25      -100
        lead_higher        -50       -15
        throw_higher      -115      -115
        early_lower          .         .
        free_higher          .       -70
        duck_closer       -140       -70
        cover_ducks        -45      -200
    """,
)
