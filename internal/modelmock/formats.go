package modelmock

func (t turn) anthropic() rendering {
	block := object{"type": "text", "text": t.Text}
	empty := with(block, object{"text": ""})
	delta := object{"type": "text_delta", "text": t.Text}
	if t.Tool != nil {
		block = object{"type": "tool_use", "id": "toolu_" + t.id, "name": t.Tool.Name, "input": t.args()}
		empty = with(block, object{"input": object{}})
		delta = object{"type": "input_json_delta", "partial_json": encode(t.args())}
	}
	usage := object{
		"input_tokens": t.Usage.Input - t.Usage.Cached, "cache_read_input_tokens": t.Usage.Cached,
		"cache_creation_input_tokens": 0, "output_tokens": t.Usage.Output,
	}
	stop := object{"stop_reason": t.finish("end_turn", "tool_use", "max_tokens")}
	message := object{"id": "msg_" + t.id, "type": "message", "role": "assistant", "model": t.Served, "content": list{}, "stop_reason": nil}
	message = t.counted(message, "usage", usage)
	return rendering{
		whole: with(with(message, stop), object{"content": list{block}}),
		opening: []object{
			{"type": "message_start", "message": message},
			{"type": "content_block_start", "index": 0, "content_block": empty},
			{"type": "content_block_delta", "index": 0, "delta": delta},
		},
		closing: []object{
			{"type": "content_block_stop", "index": 0},
			t.counted(object{"type": "message_delta", "delta": stop}, "usage", usage),
			{"type": "message_stop"},
		},
	}
}

func (t turn) responses() rendering {
	item := object{"id": "item_" + t.id, "status": "completed"}
	at := object{"item_id": item["id"], "output_index": 0, "content_index": 0}
	var empty object
	var deltas []object
	switch {
	case t.Tool == nil:
		part := object{"type": "output_text", "text": t.Text, "annotations": list{}}
		item = with(item, object{"type": "message", "role": "assistant", "content": list{part}})
		empty = with(item, object{"content": list{}})
		deltas = []object{
			with(at, object{"type": "response.content_part.added", "part": with(part, object{"text": ""})}),
			with(at, object{"type": "response.output_text.delta", "delta": t.Text}),
		}
	case t.Tool.Input != "":
		item = with(item, object{"type": "custom_tool_call", "call_id": "call_" + t.id, "name": t.Tool.Name, "input": t.Tool.Input})
		empty = with(item, object{"input": ""})
	default:
		item = with(item, object{"type": "function_call", "call_id": "call_" + t.id, "name": t.Tool.Name, "arguments": encode(t.args())})
		empty = with(item, object{"arguments": ""})
		deltas = []object{with(at, object{"type": "response.function_call_arguments.delta", "delta": item["arguments"]})}
	}
	begun := object{"id": "resp_" + t.id, "object": "response", "created_at": 1, "model": t.Served, "status": "in_progress", "output": list{}}
	status := t.finish("completed", "completed", "incomplete")
	whole := t.counted(with(begun, object{"status": status, "output": list{item}}), "usage", object{
		"input_tokens": t.Usage.Input, "input_tokens_details": object{"cached_tokens": t.Usage.Cached},
		"output_tokens": t.Usage.Output, "output_tokens_details": object{"reasoning_tokens": 0},
		"total_tokens": t.Usage.Input + t.Usage.Output,
	})
	if t.Length {
		whole["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	return rendering{
		whole: whole,
		opening: append([]object{
			{"type": "response.created", "response": begun},
			{"type": "response.output_item.added", "output_index": 0, "item": empty},
		}, deltas...),
		closing: []object{
			{"type": "response.output_item.done", "output_index": 0, "item": item},
			{"type": "response." + status, "response": whole},
		},
	}
}

func (t turn) chat() rendering {
	message := object{"role": "assistant", "content": t.Text}
	if t.Tool != nil {
		function := object{"name": t.Tool.Name, "arguments": encode(t.args())}
		message = object{"role": "assistant", "tool_calls": list{object{"index": 0, "id": "call_" + t.id, "type": "function", "function": function}}}
	}
	reason := t.finish("stop", "tool_calls", "length")
	usage := object{
		"prompt_tokens": t.Usage.Input, "prompt_tokens_details": object{"cached_tokens": t.Usage.Cached},
		"completion_tokens": t.Usage.Output, "total_tokens": t.Usage.Input + t.Usage.Output,
	}
	chunk := func(choices ...any) object {
		return object{"id": "chatcmpl-" + t.id, "object": "chat.completion.chunk", "created": 1, "model": t.Served, "choices": append(list{}, choices...)}
	}
	whole := with(chunk(object{"index": 0, "message": message, "finish_reason": reason}), object{"object": "chat.completion"})
	return rendering{
		whole:   t.counted(whole, "usage", usage),
		opening: []object{chunk(object{"index": 0, "delta": message})},
		closing: []object{chunk(object{"index": 0, "delta": object{}, "finish_reason": reason}), t.counted(chunk(), "usage", usage)},
	}
}

func (t turn) gemini() rendering {
	part := object{"text": t.Text}
	if t.Tool != nil {
		part = object{"functionCall": object{"name": t.Tool.Name, "args": t.args()}}
	}
	chunk := func(part, more object) object {
		candidate := with(object{"index": 0, "content": object{"role": "model", "parts": list{part}}}, more)
		return object{"candidates": list{candidate}, "modelVersion": t.Served}
	}
	last := func(part object) object {
		return t.counted(chunk(part, object{"finishReason": t.finish("STOP", "STOP", "MAX_TOKENS")}), "usageMetadata", object{
			"promptTokenCount": t.Usage.Input, "cachedContentTokenCount": t.Usage.Cached,
			"candidatesTokenCount": t.Usage.Output, "totalTokenCount": t.Usage.Input + t.Usage.Output,
		})
	}
	return rendering{whole: last(part), opening: []object{chunk(part, nil)}, closing: []object{last(object{"text": ""})}}
}
