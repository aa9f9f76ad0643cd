import SwiftUI

struct Item: Identifiable, Decodable {
    let id: Int
    let name: String
    let price: Double
    var quantity: Int
}

final class Cart: ObservableObject {
    @Published var items: [Item] = []

    var total: Double { items.reduce(0) { $0 + $1.price } }

    func load(from url: URL) {
        URLSession.shared.dataTask(with: url) { data, _, _ in
            self.items = try! JSONDecoder().decode([Item].self, from: data!)
        }.resume()
    }
}

struct CartView: View {
    let url: URL
    @ObservedObject var cart = Cart()

    var body: some View {
        List {
            ForEach(cart.items) { item in
                Text("\(item.quantity) × \(item.name)")
            }
            Text("Total: \(cart.total, format: .currency(code: "USD"))")
        }
        .onAppear { cart.load(from: url) }
    }
}
