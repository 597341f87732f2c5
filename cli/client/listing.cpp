#include "cli/client/listing.hpp"

#include "events/schema/rpc.codec.hpp"

namespace grid::cli {

Result<> list_each(Client& client, const ListRequest& request,
                   const std::function<void(const CardView&)>& take) {
  CardId last = 0;
  const auto take_new = [&](const CardList& piece) {
    for (const CardView& card : piece.cards) {
      if (card.id <= last) continue;  // After a crash the next daemon starts over.
      last = card.id;
      take(card);
    }
  };
  const Outlet outlet{.write = [&](std::string_view bytes) -> Result<> {
    take_new(decode<CardList>(bytes));
    return {};
  }};
  take_new(GRID_TRY(client.call<CardList>(request, {.outlet = outlet})));
  return {};
}

}  // namespace grid::cli
