//! What is said of recorded sessions that had several prompts or models, or ran commands.

use crate::Language;

sentences! {
    prompt_number(number) "Prompt {number}" "第 {number} 条提示词";
    several_prompts(label, count)
        "{label} had {count} prompts, and its figures cover them all."
        "{label} 有 {count} 条提示词，其数据涵盖全部这些提示词。";
    later_prompts_differ()
        "The two sessions began alike, but their later prompts differ."
        "两个会话的起始提示词相同，但后续提示词不同。";
    several_models(label, shares)
        "{label} changed its model, so its figures are not those of one: {shares}."
        "{label} 中途更换了模型，其数据不属于单个模型：{shares}。";
    share_of_model(route, replies, all, tokens)
        "{route} gave {replies} of {all} replies ({tokens} tokens)"
        "{route} 给出 {all} 条回复中的 {replies} 条（{tokens} token）";
    prompt_stopped(number) "prompt {number} was stopped." "第 {number} 条提示词被停止。";
    prompt_failed(number, why) "prompt {number} failed: {why}" "第 {number} 条提示词失败：{why}";
    more_prompts(count) "{count} more are not shown" "另有 {count} 条未显示";
    changes_unknown() "Changes unknown: commands leave no diff" "改动未知：命令不会留下差异";
    changes_at_least(changes) "At least {changes}" "至少 {changes}";
    last_turn() "last turn" "最后一轮";
    last_turn_failed() "its last turn failed" "最后一轮失败";
}
