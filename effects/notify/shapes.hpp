#pragma once
// What each kind of webhook is sent. Others' text is plain text in all of them: it mentions
// nobody, is never markup, and is in no header.

#include "effects/notify/notice.hpp"
#include "effects/notify/webhook.hpp"
#include "effects/settings/webhook.hpp"

namespace grid::notify {

Post post_for(const WebhookSettings& webhook, const Notice& notice);

}  // namespace grid::notify
