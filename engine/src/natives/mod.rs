//! The operations of the rule language. Compiled rules call these functions, and the interpreter binds the same ones.
//!
//! `library/prelude.pdl` documents those that a rule can name; the checker emits the others for operators and fields.
//! The checker has made sure of each argument's type, but any of them may be `?`.

mod edits;
mod floats;
mod lists;
mod numbers;
mod ops;
mod strings;
mod terms;

pub use edits::*;
pub use floats::*;
pub use lists::*;
pub use numbers::*;
pub use ops::*;
pub use strings::*;
pub use terms::*;

/// Calls a macro with the name of every native.
macro_rules! for_all_natives {
    ($then:ident) => {
        $then! {
            add subtract multiply divide remainder shift_left shift_right bit_and bit_or bit_xor
            not equal same_id less greater option within present
            list_size item range list_slice zip join_lists equal_lists position begin_gather gather end_gather freeze
            first_repeat
            string_size string_slice find bytes parse_int join_strings show_int show_term show_list
            term is_kind parameter same_type splat splat_value integers entry
            float_arithmetic float_negation float_relation convert_number same_bits is_float
            type_of types defining_op sole_definer constant constant_number is_constant evaluate use_count pointee reinterpret
            is_op op_name has_trait case_number case_attribute operands results regions successors attributes block_of parent previous users branches_to
            operand operand_group result result_group sole_result attribute region_at regions_from successor_at
            successors_from arguments ops terminator region_of blocks entry_block lookup enclosing_module
            convert_type can_convert convert_value convert_block must_convert expected_type expected_types fresh_symbol
            move_to before after start_of end_of function_entry module_top module_start module_end
            split_block new_region append_block insert_block inline_region inline_block
            rebuild replace erase replace_root replace_root_by
        }
    };
}
pub(crate) use for_all_natives;
