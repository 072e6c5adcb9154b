package modelmock

import (
	"cmp"
	"fmt"
	"net/http"
)

// problem is an HTTP error, with its name in each API.
type problem struct {
	status                    int
	message                   string
	anthropic, openAI, gemini string
}

func problemOf(api API, reply Reply) problem {
	invalid := func(message string) problem {
		return problem{http.StatusBadRequest, message, "invalid_request_error", "invalid_request_error", "INVALID_ARGUMENT"}
	}
	switch {
	case reply.Code == CodeQuota && api == Anthropic:
		return invalid("Your credit balance is too low to access the Anthropic API.")
	case reply.Code == CodeQuota:
		return problem{http.StatusTooManyRequests, "You exceeded your current quota, please check your plan and billing details.", "", CodeQuota, "RESOURCE_EXHAUSTED"}
	case reply.Code == CodeTooLong && api == Anthropic:
		return invalid("prompt is too long: 250000 tokens > 200000 maximum")
	case reply.Code == CodeTooLong && api == Gemini:
		return invalid("The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).")
	case reply.Code == CodeTooLong:
		return invalid("Your input exceeds the context window of this model.")
	}
	switch status := reply.Status; {
	case status == http.StatusUnauthorized:
		return problem{status, "Invalid API key", "authentication_error", "invalid_api_key", "UNAUTHENTICATED"}
	case status == http.StatusForbidden:
		return problem{status, "Permission denied", "permission_error", "permission_denied", "PERMISSION_DENIED"}
	case status == http.StatusNotFound:
		return problem{status, "Model not found", "not_found_error", "model_not_found", "NOT_FOUND"}
	case status == http.StatusTooManyRequests:
		return problem{status, "Rate limit reached", "rate_limit_error", "rate_limit_exceeded", "RESOURCE_EXHAUSTED"}
	case status == http.StatusServiceUnavailable, status == 529:
		return problem{status, "Overloaded", "overloaded_error", "server_is_overloaded", "UNAVAILABLE"}
	case status >= http.StatusInternalServerError:
		return problem{status, "Internal server error", "api_error", "server_error", "INTERNAL"}
	}
	return invalid("Invalid request")
}

func writeError(w http.ResponseWriter, api API, reply Reply) {
	p := problemOf(api, reply)
	status, message := cmp.Or(reply.Status, p.status), cmp.Or(reply.Message, p.message)
	if reply.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(reply.RetryAfter.Seconds()))
	}
	switch api {
	case Anthropic:
		writeJSON(w, status, object{"type": "error", "error": object{"type": p.anthropic, "message": message}})
	case Gemini:
		writeJSON(w, status, object{"error": object{"code": status, "status": p.gemini, "message": message, "details": geminiDetails(reply)}})
	default:
		writeJSON(w, status, object{"error": object{"type": p.openAI, "code": cmp.Or(reply.Code, p.openAI), "message": message}})
	}
}

// geminiDetails holds what tells a daily quota from a passing rate limit, since Gemini gives both one status.
func geminiDetails(reply Reply) list {
	const rpc = "type.googleapis.com/google.rpc."
	details := list{}
	if reply.Code == CodeQuota {
		daily := object{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}
		details = append(details, object{"@type": rpc + "QuotaFailure", "violations": list{daily}})
	}
	if reply.RetryAfter > 0 {
		details = append(details, object{"@type": rpc + "RetryInfo", "retryDelay": fmt.Sprintf("%gs", reply.RetryAfter.Seconds())})
	}
	return details
}
