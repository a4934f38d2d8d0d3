"""The numbers behind `club`'s rules. Each row is a term in the function named above its table.

They are part of `club-v1`: other numbers make another bot, which `tools.fit_weights` can fit.
"""

from fh_agents.bots.weights import Weights

CLUB_V1 = Weights(
    # `card_count` and `auction_count`, in hundredths of a trick: by preset, in a suit and then in no-trumps.
    tricks="""
                                   aus  three  full  amer  aus_nt  three_nt  full_nt  amer_nt
        base                       306   -164   322   356     417        47      400      457
        joker                       73    135    61    73     142       297      130      142
        each_trump                  63    113    60    63       .         .        .        .
        each_trump_past_five       -13    -40   -12     2       .         .        .        .
        right_bower                 54    100    48    99       .         .        .        .
        left_bower                  32     66    32    32       .         .        .        .
        trump_ace                   21     34    21    21       .         .        .        .
        trump_king                  11     14    12    11       .         .        .        .
        ace                         48     78    47    48      77       129       72       77
        king                        17     24    23    17      39        42       47       39
        queen                        3      5     9     3      12         8       28       12
        jack                         .      .     5     .       4         4       13        4
        ace_and_king                13     38    12    13      12        30        8       12
        supported_queen             10     20     6    10      10        19        2       10
        bare_king                   -7     -6   -10    -7     -10       -18       -3      -10
        void                         9     14     4     9       1        -7       -7        1
        each_past_three              7     29     6    -8      15        59       12       15
        each_past_three_with_ace    -1     -3     1    -1       5        -9        5        5
        partner_raised             -27      .    -4   -27     -26         .        8      -26
        each_level_raised          102      .    84   102     116         .       66      116
        partner_bid_it              64      .    40    79      93         .      122       93
        each_level_of_it           106      .   103    61      88         .       75       88
        partner_inkled_it           64      .    40    64      93         .      122       48
        partner_bid_another         -7      .   -22     8      -8         .      -17       -8
        each_level_of_another        7      .    21     7      39         .       50       39
        partner_bid_misere         -81      .     .   -81     -90         .        .      -90
        partner_passed             -45      .   -34     .     -21         .      -12      -21
        enemy_bid                    3    -12    22     3      12       -12       21       12
        each_level_of_enemy        -16     -9   -22   -16     -48       -23      -51      -48
        enemy_bid_it              -119   -165  -106  -119     -87       -71     -114      -87
        enemy_bid_misere            34      .     .    34      53         .        .       53
        each_enemy_pass             32     12    27    32      22        13       26       37
    """,
    # `bidding`: log odds and tricks in hundredths, and points. Failing is priced above its score to keep bids sound.
    judgement="""
                                       australian  three_player  full_deck  american
        odds_when_level                        70            70         94        70
        odds_for_each_level                   -12             .          .       -12
        odds_for_ten                          -20             .        -44       -20
        odds_in_no_trumps                      -8             .        -20        -8
        odds_for_each_no_trump_trick          130           129        119       175
        odds_for_each_trick                   145           150        150       190
        points_for_failing                    -48             .        -50      -150
        points_for_failing_open              -250             .          .      -250
        points_for_six                         24             .          9        24
        points_for_first_pass                 -20           -22        -28       -65
        odds_of_their_misere                   80            80         80       125
        tricks_left_to_partner                 88             .        160        43
        odds_of_theirs                        220           130        130       220
        odds_for_each_defensive_trick         -62           -50        -59       -62
        odds_for_each_of_their_levels          -2           -20         31       133
        odds_for_each_past_eight             -130           -80       -150      -265
        points_left_to_partner                 12             .          .        57
        points_for_third_pass                 -20           -20        -20       -20
        points_for_inkle                      -15           -15        -15       -15
        points_for_sure_inkle                  40            40         40        40
    """,
    # `trump_merit`, on the same scale as suit_lead.
    trump_lead="""
                              declarer  partner  defender
        drawn                      205        .       -58
        drawn_with_one_loser       226        .         .
        drawn_with_spares           64        .         .
        drawn_and_last            -162        .       -53
        drawn_but_for_ally        -304        .         .
        undrawn                   -137      -41         .
        master                     283       32       282
        two_masters                  .        .       191
        master_draws_last           83        .        65
        only_master_is_out         -69        .       -22
        second_best                -51        .       -82
        sequence                    17       -6         .
        each_held                  130       55      -109
        last_held                  -24        .       107
        each_out                    59      108       -33
        outnumbers                 115       -4        38
        each_side_loser            -84      -66       -32
        side_master                115       94        73
        ally_is_void               117        .        90
        an_enemy_is_void          -164     -124       -76
        ally_bid_them               95      -43         .
    """,
    # `suit_merit`
    suit_lead="""
                               declarer  partner  defender  declarer_nt  partner_nt  defender_nt
        master                       29       92         7           91         104          109
        safe_master                 -17       10        16           91         104          109
        two_masters                   .       14        80           15          88          103
        runs                         95       22        38          139          92          127
        last_stopper                  .        .         6          -11        -138          -51
        master_with_one_loser       -18        .        10          140          92          128
        second_best                   .       28       -14          -39          16           34
        second_best_sequence         71       25        61          140          24          129
        lower_sequence                4        6        45           13          -4            6
        each_above                    9      -26       -25          -17         -15          -40
        each_held                    74       37        13           88          14           54
        singleton                    27       49        31           54           5           37
        singleton_to_ruff            79       53        36            .           .            .
        each_out                     -7       22        -6          -36         -24           17
        each_out_for_master           .       43         .          -40         -14          -30
        none_out                     25        .         .          113           .            .
        enemy_ruffs                  12        .       -52            .           .            .
        ally_ruffs                   78       53        20            .           .            .
        ally_is_void                -76       -9       -69         -197        -186         -159
        enemy_is_void                 .       68        41          106          44          173
        ally_bid_it                  32        .        21          125           6           80
        enemy_bid_it                 -8      -11        -5          -91         -12          -14
        enemy_threw_it               12       29       -11           30          51            9
        we_led_it                    56       19        71           18         -53          107
        into_declarer                 .        .       -21            .           .            .
        ally_led_it                  60       79        62          121         156          206
        enemy_led_it                  .      -12       -51          -47         -89         -154
    """,
    # `throw_merit`
    throw="""
                           kitty  bidders  defenders  kitty_nt  bidders_nt  defenders_nt
        master              -366      -69       -102      -269        -195          -200
        spare_master           .       56        167         .          77           189
        second_best          -35        8          .       -37         -11             .
        each_above            15       14         11        44          38            28
        each_above_top        85       31         90        72          81            66
        under_master         189       76        160       144          68           148
        under_two_honours    -73        .         21       -56         -20           -19
        bares_second_best    -69     -100       -115      -269        -210          -188
        bares_third_best       .        .       -101       -53         -22           -71
        each_held            -73       14        -15       -61          32             .
        singleton              .        .         46       -32           7            19
        long_suit            -38        8        158       -48           .            59
        will_be_good           .       17         74       -65         -21            82
        makes_void           215      231          .         .           .             .
        leaves_master         54       25        -70        20          38          -104
        each_out               7      -15          8         9          -9            13
        none_out               .       11        117         .         135            70
        enemy_is_void          .        .        135         .          23            60
    """,
    # `misere_odds`, in hundredths, with a kitty of three and then of five.
    misere_odds="""
                               closed  open  closed_five  open_five
        base                      126    78           92         57
        joker                     -55   -66          -34        -40
        void                      -22   -16          -16        -15
        lowest_of_a_suit           15    14           26         25
        risk_as_dealt             -12   -12           -7        -10
        risk_less_one_card          5    -3            2          2
        risk_less_two_cards       -43   -39            .         -2
        risk_less_three_cards       .     .          -25        -22
    """,
    # `shed_merit`
    misere_shed="""
                                kitty  first_lead  throw
        relief                      .         111     92
        relief_with_more_to_go    198         108     90
        risk_of_suit              201         271     55
        each_under                 -6         -90     58
        two_under                 158        -311     12
        three_under                29        -374    -22
        each_over                 -30          -8     23
        each_held                -100         -18    -64
        singleton                 -31         186      .
        lowest_held               -31        -226      .
    """,
    # `closed_merit`: leading, following before the declarer or once the declarer is safe, and throwing away.
    closed_defence="""
                                    lead  before   lost  throw
        declarer_is_void             -91       .      .      .
        each_over_when_void           22       .     24     36
        each_under                     .      14     26     38
        none_under                  -121     -28      .      .
        each_over                     12     -12    -24     -6
        none_over                    -34     -20      .    -15
        each_held                     17       .      .    -14
        singleton                    154       .      .     54
        lowest_held                  144       .      .      9
        each_held_under              -20       7     86      4
        each_under_lowest             16       .      .     62
        each_duck_allowed            -26    -154      .     14
        each_duck_allowed_again      -90       4      .     23
        ducks                          .    -170      .      .
        each_declarer_played         210       .      .     -8
        declarer_led_it             -264       .      .    -22
        each_under_declarers_last    147       .      .    -16
        declarer_threw_it             -8       .      .      .
        ally_is_void                 114       .      .      .
    """,
    # `open_merit`, for the same four occasions.
    open_defence="""
                                   lead  before   lost  throw
        takes_lead_for_trap          67      84     25      .
        takes_lead                    .      51    200      .
        each_ally_over               30     -22     23    -17
        each_ally_over_with_trap   -131       7     27     53
        declarer_is_void           -230       .      .      .
        each_held_when_void         -16       .      .      .
        catches                      37       5      .      .
        catches_for_sure            146      43      .      .
        ally_must_cover            -159       .      .      .
        risk_shed_on_ally          -101       .      .      .
        ally_may_cover_trap          59       4      5     42
        ally_may_throw               19       .      .      .
        ally_is_void                  .       .      .      .
        takes_his_last_duck           6      12     22      .
        opens_suit_to_ally          -17      12      .     87
        risk_before                 -29       .      .      .
        risk_left                    90      46    108      .
        weak_suit                  -120       .      .      .
        stays_weak                  114      42      .     24
        had_trap                    -82       .      .    -46
        keeps_trap                   54      44     54      4
        each_round_to_catch         170      16     38      8
        ally_may_trap                43      24      .     12
        unblocks                      .       .    113     74
        empties_weak_suit            80       .      .     37
        empties_declarer            -68       .      .      .
        each_held                   -20     -40      .    -30
        each_held_under             -15       .      .     -4
        each_declarer_holds          22       .      .      .
        each_ally_may_hold            6     -28      .      .
    """,
    # `suit_risk` of one card: by its guards, and by how many more lower cards are out than that.
    misere_risk="""
           no_guard  one  two  more
        1        43   20   14     7
        2        89   46   30    10
        3       130   77   55    20
        4       163  115   90    28
        5       194  154  128    36
        6       225  196  163    42
        7       257  238  199    48
    """,
)
