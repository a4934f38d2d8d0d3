"""The numbers behind `club`'s rules. Each row is a term in the function that the table's comment names."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Weights: TypeAlias = Any  # One column of a table, as a record with a field for each row.


def _columns(text: str) -> NDArray[np.void]:
    """A record for each column. The first line names the columns, and a dot is 0."""
    rows = [line.split() for line in text.strip().splitlines()[1:]]
    names, *columns = zip(*rows, strict=True)
    numbers = [tuple(0 if cell == "." else int(cell) for cell in column) for column in columns]
    return np.array(numbers, [(name, np.int32) for name in names])


TRICKS = _columns("""
                                aus  three   full  aus_nt  three_nt  full_nt
    base                        305   -137    322     407        53      383
    joker                        75    137     64     146       286      143
    each_trump                   63    108     59       .         .        .
    each_trump_past_five        -16    -39    -14       .         .        .
    right_bower                  53     98     51       .         .        .
    left_bower                   31     65     34       .         .        .
    trump_ace                    19     31     24       .         .        .
    trump_king                   11     12     12       .         .        .
    ace                          47     76     50      79       124       84
    king                         17     25     24      40        49       49
    queen                         5      6     10      16        10       26
    jack                          2      .      6       6         7       13
    ace_and_king                 12     40      9      13        28       16
    supported_queen               8     18      9       6        21       11
    bare_king                    -9    -10     -5     -15       -18        4
    void                          8     12      3      -1       -10       -5
    each_past_three               5     25      5      14        51        2
    each_past_three_with_ace      2     -1      .       6        -2        6
    partner_raised              -15      .    -19       4         .      -46
    each_level_raised            97      .     93      90         .      111
    partner_bid_it               62      .     59     104         .      123
    each_level_of_it            106      .    107      90         .       43
    partner_bid_another          -9      .    -20      -5         .      -11
    each_level_of_another        11      .     16      39         .       59
    partner_bid_misere          -98      .      .    -123         .        .
    partner_passed              -47      .    -26     -28         .      -15
    enemy_bid                     7     -9     14      14       -15       12
    each_level_of_enemy         -17    -10    -18     -44       -19      -50
    enemy_bid_it               -117   -193   -115     -87       -69      -99
    enemy_bid_misere             35      .      .      58         .        .
    each_enemy_pass              34     14     19      23        14        2
""")

JUDGEMENT = _columns("""
                                   australian  three_player  full_deck
    odds_when_level                        70            50         70
    odds_for_each_level                   -12             .          .
    odds_for_ten                          -20             .        -20
    odds_in_no_trumps                      -8             .        -20
    odds_for_each_no_trump_trick          130           138        119
    odds_for_each_trick                   145           150        150
    points_for_failing                    -48             .          .
    points_for_failing_open            -250             .          .
    points_for_room                         .             .          .
    points_for_six                         24             .          .
    points_for_first_pass                 -20            -9        -28
    odds_of_their_misere                   80            80         80
    tricks_left_to_partner                 88             .        112
    odds_of_theirs                        220           130        130
    odds_for_each_defensive_trick         -62           -50        -50
    odds_for_each_of_their_levels          -2           -20          4
    points_left_to_partner                 12             .          .
""")

TRUMP_LEAD = _columns("""
                          declarer  partner  defender
    drawn                      146        .       -65
    drawn_with_one_loser       243        .         .
    drawn_with_spares           56        .         .
    drawn_and_last            -159        .       -60
    drawn_but_for_ally        -347        .         .
    undrawn                   -153      -62         .
    master                     425       12       383
    two_masters                 68        .       233
    master_draws_last          109        .       106
    only_master_is_out         -98        .       -24
    second_best               -142       50       -94
    sequence                    -8      -64         .
    each_held                  131       59      -138
    last_held                  -23       44       134
    each_out                    59       90       -52
    outnumbers                 165      -26        84
    each_side_loser           -121      -35       -29
    side_master                214      139        81
    ally_is_void               192        .       127
    an_enemy_is_void          -245     -234       -96
    ally_bid_them               52      -65         .
""")

SUIT_LEAD = _columns("""
                           declarer  partner  defender  declarer_nt  partner_nt  defender_nt
    master                       12      139        87          117         140          129
    safe_master                  -9       54        37          117         140          129
    two_masters                   .       44       134           14         152          120
    runs                        210       28        19          194         149          177
    last_stopper                -26        .         9          -51        -152          -85
    master_with_one_loser         .        .        17          173         105          137
    second_best                 -21       62       -12          -22          43            .
    second_best_sequence         98      137        84          209          65          151
    lower_sequence               16       22        55           28         -36            .
    each_above                    3      -20       -24           13           1          -37
    each_held                    84       73        30           88          28           50
    singleton                   -15       80        46          -20           .           18
    singleton_to_ruff            85      121       109            .           .            .
    each_out                    -11       14       -13          -51         -14          -16
    each_out_for_master          -5       11        -7          -31         -28          -24
    none_out                     30        .         .          141           .            .
    enemy_ruffs                   8        .        -6            .           .            .
    enemy_ruffs_master          -18        .        31            .           .            .
    ally_ruffs                  110       68       110            .           .            .
    ally_overruffs                .       25         .            .           .            .
    ally_is_void                -89      -37       -99         -266        -242         -150
    enemy_is_void                 9       86       118          142           .          198
    ally_bid_it                  59       73        36            .         -34           79
    enemy_bid_it                  .      -46         .         -135         -32           40
    ally_led_it                  77      118         .          117         182          183
    enemy_led_it                -34      -10      -121         -112         -79         -292
""")

THROW = _columns("""
                       kitty  bidders  defenders  kitty_nt  bidders_nt  defenders_nt
    master              -456     -138       -191      -272        -351          -265
    spare_master           .       76        188         .         142           311
    second_best          -80        .          .       -39         -53            34
    each_above            21       26          5        51          43            41
    each_above_top       105       66         89        83           7            88
    under_master         228      107        163       204         110           104
    under_two_honours    -67       54         85       -20          21             .
    bares_second_best   -104     -141       -104      -249        -158          -212
    bares_third_best      42      -44       -103       -61           .          -137
    each_held            -98      -37          .       -55          29            36
    singleton            -18      -15         21        13          22           157
    long_suit              .      -23        230       -23           .           108
    will_be_good           .       49         74      -192        -114            37
    makes_void           223      210          .         .           .             .
    leaves_master         70        7       -116        90         -26           -43
    each_out              31      -10         21        -6         -17            -6
    none_out               .       43        146         .         180           103
    enemy_is_void          .       11        160         .          35            97
""")

MISERE_ODDS = _columns("""
                         closed   open
    base                    110     64
    joker                   -54    -64
    void                    -16    -10
    lowest_of_a_suit         18     17
    risk_as_dealt            -8    -10
    risk_less_one_card       -1     -4
    risk_less_two_cards     -39    -38
""")

MISERE_SHED = _columns("""
                            kitty  first_lead  throw
    relief                    -32         128     68
    relief_with_more_to_go    223         122     63
    risk_of_suit              190         163     48
    each_under                 -3         -62     39
    two_under                 139        -219      .
    three_under               -36        -308      .
    each_over                 -57           2     16
    each_held                -131         -21    -62
    singleton                 -44         153      .
    lowest_held               -44        -219      .
""")

CLOSED_DEFENCE = _columns("""
                                lead  before   lost  throw
    declarer_is_void            -106       .      .      .
    each_over_when_void           11       .      .     58
    each_under                     1      13     22     37
    none_under                   -71     -10      .      .
    each_over                      2     -11    -19    -13
    none_over                    -22     -43      .      .
    each_held                     19       .      .    -29
    singleton                    145       .      .     12
    lowest_held                  149     -37      .      .
    each_held_under              -34       .     80     29
    each_under_lowest              3       .      .     80
    each_duck_allowed            -13    -124      1      .
    each_duck_allowed_again      -44     -11      1     -3
    ducks                          .    -147      .      .
    each_declarer_played         150       .      .     -6
    declarer_led_it             -291       .      .    -16
    each_under_declarers_last     46       .      .     13
    declarer_threw_it            -66       .      .      .
    ally_is_void                  13       .      .      .
""")

OPEN_DEFENCE = _columns("""
                               lead  before   lost  throw
    takes_lead_for_trap         100      78     28      .
    takes_lead                   -2      29    189      .
    each_ally_over               49     -16     24     -6
    each_ally_over_with_trap    -90       7     24     41
    declarer_is_void           -224       .      .    -10
    each_held_when_void         -26       .      .      .
    catches                      78      36      .      .
    catches_for_sure            164     104      .      .
    ally_must_cover            -180       .      .      .
    risk_shed_on_ally           -51       .      .      .
    ally_may_cover_trap          54       2      6      .
    ally_may_throw               -7       .      .      .
    ally_is_void                  .       .      .      .
    takes_his_last_duck          10      25     13      .
    opens_suit_to_ally           15      36      .     55
    risk_before                   .       .      .      .
    risk_left                   131      56     97      9
    weak_suit                  -109       .      .      7
    stays_weak                   65      29      .     60
    had_trap                    -78       .      .    -59
    keeps_trap                   81      60     52     36
    each_round_to_catch         134      12     24     87
    ally_may_trap                -9      26      .      .
    unblocks                      .       .     98     90
    empties_weak_suit           111       .      .     61
    empties_declarer            -89       .      .      .
    each_held                   -12     -11      .    -18
    each_held_under             -12      -7     31     -5
    each_declarer_holds          29      -1      .     -1
    each_ally_may_hold          -15     -15      .     -7
""")

MISERE_RISK = np.array(
    [
        [43, 89, 130, 163, 194, 225, 257],
        [20, 46, 77, 115, 154, 196, 238],
        [14, 30, 55, 90, 128, 163, 199],
        [7, 10, 20, 28, 36, 42, 48],
    ]
)
